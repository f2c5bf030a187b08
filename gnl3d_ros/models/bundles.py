"""The arguments and results of a step as plain tensors, which is all that a graph takes."""

from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any

from torch import Tensor


def _parts(bundle: Any) -> Mapping[str, Any]:
    if isinstance(bundle, dict):
        return bundle
    return vars(bundle) if is_dataclass(bundle) else getattr(bundle, "_asdict", dict)()


def tensors_of(bundle: Any, *path: str) -> Iterator[tuple[str, Tensor]]:
    """Each tensor of nested dicts, dataclasses and named tuples, with its dotted path."""
    if isinstance(bundle, Tensor):
        yield ".".join(path), bundle
    for name, part in _parts(bundle).items():
        yield from tensors_of(part, *path, name)


def refilled(bundle: Any, tensors: Iterator[Tensor]) -> Any:
    """A bundle like this one that holds `tensors`, in the order of `tensors_of`."""
    if isinstance(bundle, Tensor):
        return next(tensors)
    parts = {name: refilled(part, tensors) for name, part in _parts(bundle).items()}
    return type(bundle)(**parts) if parts else bundle
