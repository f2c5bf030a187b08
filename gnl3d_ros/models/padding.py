"""The steps of a query on inputs that are padded to a few fixed shapes, as CUDA graphs need."""

from collections.abc import Callable
from dataclasses import replace
from math import prod
from typing import Any

from torch import Tensor

from gnl3d_ros.models.bundles import refilled, tensors_of
from gnl3d_ros.models.cache import Inventory
from gnl3d_ros.models.listener import Consensus, EncodedRooms, Query, Scores, Voters
from gnl3d_ros.models.steps import Heard, Steps
from gnl3d_ros.models.text import Tokens

Shapes = tuple[tuple[int, ...], ...]

_TOKENS, _LABELS, _ROOMS, _OBJECTS, _ALL_OBJECTS = 32, 256, 8, 32, 1024
# The least size of each leading axis, by the start of a tensor's path. 0 leaves an axis alone.
_LEAST = {
    "tokens": (0, _TOKENS),
    "inventory.labels": (0, _LABELS),
    "inventory.held": (_ROOMS, 2 * _OBJECTS),
    "inventory.summary": (_ROOMS,),
    "inventory": (_ALL_OBJECTS,),
    "voters": (0, _ALL_OBJECTS),
    "rooms.pairs": (_ROOMS, _OBJECTS, _OBJECTS),
    "rooms": (_ROOMS, _OBJECTS),
}
_LARGEST = 2**25  # padded values; with more, the work itself outweighs starting its kernels


def padded_shape(path: str, shape: tuple[int, ...]) -> tuple[int, ...]:
    """`shape` with each axis that can vary at a power of two."""
    least = next((sizes for start, sizes in _LEAST.items() if path.startswith(start)), ())
    leading = [
        max(floor, 1 << (size - 1).bit_length()) if floor else size
        for size, floor in zip(shape, least, strict=False)
    ]
    return *leading, *shape[len(least) :]


def fill(buffer: Tensor, values: Tensor) -> Tensor:
    """Put `values` at the start of each axis of `buffer`. Zeros, which mask, take the rest."""
    if buffer.shape == values.shape:
        return buffer.copy_(values)
    buffer.zero_()[tuple(map(slice, values.shape))] = values
    return buffer


class PaddedSteps(Steps):
    """The same steps. A query stays padded, and what the search reads comes back on the CPU."""

    def hear(self, tokens: Tokens, inventory: Inventory) -> Heard:
        masked = replace(tokens, mask=tokens.word >= 0) if tokens.mask is None else tokens
        query, chances, focus = self._call(super().hear, tokens=masked, inventory=inventory)
        if query.ends is not None:
            query = replace(query, ends=query.ends * query.mask[..., None])
        return Heard(
            query,
            None if chances is None else chances.cpu()[: len(inventory.held)],
            None if focus is None else focus.cpu()[: len(inventory.label)],
        )

    def agree(self, query: Query, voters: Voters) -> Consensus | None:
        return self._call(super().agree, query=query, voters=voters)

    def read(self, query: Query, consensus: Consensus | None, rooms: EncodedRooms) -> Scores:
        scores = self._call(super().read, query=query, consensus=consensus, rooms=rooms)
        real = tuple(map(slice, rooms.mask.shape))
        objects, attended = scores.objects.cpu()[real], scores.attended.cpu()[real]
        return Scores(scores.room.cpu()[real[0]], objects, attended=attended)

    def _call(self, step: Callable[..., Any], **arguments: Any) -> Any:
        given = dict(tensors_of(arguments))
        shapes = tuple(padded_shape(path, own.shape) for path, own in given.items())
        if sum(map(prod, shapes)) > _LARGEST:
            return step(**arguments)
        return self._run(step, arguments, list(given.values()), shapes)

    def _run(
        self, step: Callable[..., Any], arguments: Any, given: list[Tensor], shapes: Shapes
    ) -> Any:
        """`step` on `arguments`, whose tensors `given` are padded to `shapes`."""
        padded = (fill(own.new_empty(to), own) for own, to in zip(given, shapes, strict=True))
        return step(**refilled(arguments, padded))
