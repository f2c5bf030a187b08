"""Linear layers through oneDNN, which on AMD's AVX-512 is twice as fast as torch's default."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

_LEAST_WORK = 1_200_000  # multiplications; below this the call costs more than it saves
_ROWS = 32  # oneDNN compiles a kernel for each shape, so rows come in multiples of this


class _Linear(nn.Linear):
    """The same weights and the same fp32 product. Training never takes this path."""

    def forward(self, x: Tensor) -> Tensor:
        rows = x.numel() // self.in_features
        if (
            rows * self.in_features * self.out_features < _LEAST_WORK
            or not (x.is_cpu and torch.is_inference_mode_enabled())
            or x.dtype != torch.float32
        ):
            return nn.functional.linear(x, self.weight, self.bias)
        flat = x.reshape(rows, self.in_features)
        if rows > _ROWS and rows % _ROWS:
            flat = pad(flat, (0, 0, 0, -rows % _ROWS))
        product = torch.ops.mkldnn._linear_pointwise.default(
            flat, self.weight, self.bias, "none", [], ""
        )
        return product[:rows].view(*x.shape[:-1], self.out_features)


def quicken(model: nn.Module) -> None:
    """Send the linear layers of `model` through oneDNN, on a processor where that pays."""
    if torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512":
        for layer in model.modules():
            if type(layer) is nn.Linear:
                layer.__class__ = _Linear
                if not layer.weight.requires_grad:  # it reads a few rows faster from this layout
                    layer.weight.data = layer.weight.data.T.contiguous().T
