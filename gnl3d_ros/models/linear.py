"""Linear layers through oneDNN, which on AMD's AVX-512 is twice as fast as torch's default."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

_LEAST_WORK = 1_200_000  # multiplications; below this the call costs more than it saves
_ROWS = 32  # oneDNN compiles a kernel for each shape, so rows come in multiples of this
_QUICK = ContextVar("quick", default=False)


class _Linear(nn.Linear):
    """The same weights and the same fp32 product."""

    def forward(self, x: Tensor) -> Tensor:
        rows = x.numel() // self.in_features
        if rows * self.in_features * self.out_features < _LEAST_WORK or not _QUICK.get():
            return nn.functional.linear(x, self.weight, self.bias)
        return _product(x, self.weight, self.bias)


class _HalfLinear(nn.Linear):
    """A product in bf16. A sentence has so few tokens that fetching weights is most of the work."""

    packed: Tensor
    half_bias: Tensor | None

    def forward(self, x: Tensor) -> Tensor:
        if not _QUICK.get():
            return nn.functional.linear(x, self.weight, self.bias)
        return _product(x.bfloat16(), self.packed, self.half_bias).float()


def _product(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    rows, linear = x.numel() // x.shape[-1], torch.ops.mkldnn._linear_pointwise.default
    if rows <= _ROWS or not rows % _ROWS:
        return linear(x, weight, bias, "none", [], "")
    flat = pad(x.reshape(rows, -1), (0, 0, 0, -rows % _ROWS))
    return linear(flat, weight, bias, "none", [], "")[:rows].view(*x.shape[:-1], -1)


def quicken(model: nn.Module, half: bool = False) -> None:
    """Prepare the linear layers of `model`, on a processor where that pays. `half` allows bf16."""
    if (
        not torch.backends.mkldnn.is_available()
        or torch.backends.cpu.get_cpu_capability() != "AVX512"
    ):
        return
    half = half and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()  # not in torch 2.3
    for layer in model.modules():
        if type(layer) is not nn.Linear:
            continue
        if half:
            weight = layer.weight.detach().bfloat16()
            layer.packed = torch.ops.mkldnn._reorder_linear_weight(weight, _ROWS // 2)
            layer.half_bias = None if layer.bias is None else layer.bias.detach().bfloat16()
            layer.__class__ = _HalfLinear
        else:
            layer.__class__ = _Linear


@contextmanager
def quickly(allowed: bool = True) -> Iterator[None]:
    """Within this, and in this thread alone, the layers that `quicken` prepared use oneDNN."""
    token = _QUICK.set(allowed)
    try:
        yield
    finally:
        _QUICK.reset(token)
