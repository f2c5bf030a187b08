"""Keep training out of bf16 on hardware that would have to emulate it."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

_AMPERE = 8


def has_bf16() -> bool:
    """Whether the device that trains is known to have instructions for bf16."""
    if torch.cuda.is_available():
        return torch.cuda.get_device_capability()[0] >= _AMPERE
    # An older torch cannot tell, and fp32 is never far slower.
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


class WithoutBf16(TorchFunctionMode):
    """Makes `Tensor.bfloat16` give a copy in fp32. Torch's Muon calls it on any hardware."""

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Iterable[type],
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        if func is torch.Tensor.bfloat16:
            return args[0].to(torch.float32, copy=True)
        return func(*args, **(kwargs or {}))
