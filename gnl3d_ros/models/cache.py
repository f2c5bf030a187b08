"""Rooms as the listener keeps them between queries, and a whole map of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gnl3d_ros.models.focus import landmarks
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.inputs import collate, label_rows, stack_padded
from gnl3d_ros.models.listener import EncodedRooms, Voters
from gnl3d_ros.models.text import Labels
from gnl3d_ros.scene.geometry import Ints
from gnl3d_ros.scene.room import Room

# A batch holds about this many objects, so that its tensors stay in the processor's cache.
_BATCH_OBJECTS = {"cpu": 768, "cuda": 32_768}
_BATCH_PAIRS = 2**19  # and no more pairs, so that large rooms do not fill a GPU together
_PADDING = 96  # objects of padding that cost less than starting another batch


@dataclass(frozen=True, eq=False)
class CachedRoom:
    """One room with at least one object, encoded. Shapes are those of `EncodedRooms`, less R."""

    states: Tensor
    """(N, 3, D): semantic, contextual and place."""
    pairs: Tensor
    """(N * N, F)."""
    boxes: Tensor
    label: Ints
    """Rows of `names`."""
    trust: Tensor
    landmark: Tensor
    names: NDArray[np.object_]
    summary: Tensor


@dataclass(frozen=True, eq=False)
class Inventory:
    """What R rooms hold: S objects in all, room after room."""

    labels: Labels
    held: Tensor
    """(R, any): each room's labels, as rows of `labels`."""
    summary: Tensor
    """(R, D)."""
    label: Tensor
    """(S, k), like `trust`."""
    trust: Tensor
    landmark: Tensor
    """(S,)."""


class Part(NamedTuple):
    """Some objects of the room in one `row` of an index."""

    row: int
    objects: Ints


def encode_room(model: Model, room: Room) -> CachedRoom:
    """Run everything that does not depend on the query."""
    table = {"": 0}
    described = model.room_input(room)
    label = label_rows(described.labels, table)
    batch = collate([described], [label], model.text.model.device)
    encoded = model.listener.scene(batch, model.text.labels(list(table)))
    states = torch.stack([encoded.semantic[0], encoded.contextual[0], encoded.place[0]], dim=1)
    pairs = torch.from_numpy(described.pairs).to(states.device).flatten(0, 1)
    names, summary = np.array(list(table), dtype=object), encoded.summary()[0]
    boxes, trust, landmark = batch.boxes[0], batch.trust[0], landmarks(batch.boxes, batch.mask)[0]
    return CachedRoom(states, pairs, boxes, label, trust, landmark, names, summary)


class RoomIndex:
    """Some cached rooms with one table of labels, so that a query meets each label once."""

    def __init__(self, model: Model, rooms: Mapping[str, CachedRoom]) -> None:
        # In order of name, so that the order in which rooms came changes nothing.
        self.names = sorted(rooms)
        self.rooms = [rooms[name] for name in self.names]
        self.counts = np.array([len(room.boxes) for room in self.rooms])
        self.starts = self.counts.cumsum() - self.counts
        """Where each room's objects begin in `inventory` and `boxes`."""
        table, self.device = {"": 0}, model.text.model.device
        held = [label_rows(room.names, table) for room in self.rooms]
        label = np.concatenate(
            [own[room.label] for own, room in zip(held, self.rooms, strict=True)]
        )
        used = max(int(label.any(axis=0).sum()), 1)  # a given label needs no columns for guesses
        self.inventory = Inventory(
            labels=model.text.labels(list(table)),
            held=stack_padded(held).to(self.device),
            summary=torch.stack([room.summary for room in self.rooms]),
            label=torch.tensor(label[:, :used], device=self.device),
            trust=torch.cat([room.trust for room in self.rooms])[:, :used].contiguous(),
            landmark=torch.cat([room.landmark for room in self.rooms]),
        )
        self.boxes = torch.cat([room.boxes for room in self.rooms])

    def whole(self, rows: Sequence[int]) -> list[Part]:
        """These rooms with all their objects."""
        return [Part(row, np.arange(self.counts[row])) for row in rows]

    def only(self, rows: Sequence[int], kept: Tensor) -> list[Part]:
        """These rooms with the objects that are `kept` (S,)."""
        flags, ends = kept.cpu().numpy(), self.starts + self.counts
        return [Part(row, flags[self.starts[row] : ends[row]].nonzero()[0]) for row in rows]

    def batches(self, parts: Sequence[Part]) -> Iterator[list[Part]]:
        """`parts` in batches of like size, so that a large room never pads the others."""
        batch, padding, size = list[Part](), 0, 0
        most = _BATCH_OBJECTS[self.device.type]
        for part in sorted(parts, key=lambda part: -len(part.objects)):
            padding += size - len(part.objects)
            count = size * (len(batch) + 1)
            if batch and (padding > _PADDING or count > most or count * size > _BATCH_PAIRS):
                yield batch
                batch = []
            if not batch:
                padding, size = 0, len(part.objects)
            batch.append(part)
        if batch:
            yield batch

    def stack(self, parts: Sequence[Part]) -> EncodedRooms:
        """These parts of rooms, padded into one batch."""
        rows = [part.row for part in parts]
        own = stack_padded([part.objects for part in parts]).numpy()
        size = own.shape[1]
        objects, both, flat, mask = (
            torch.from_numpy(array).to(self.device)
            for array in (
                own,
                (own * self.counts[rows, None])[:, :, None] + own[:, None],
                own + self.starts[rows, None],
                np.arange(size) < np.array([[len(part.objects)] for part in parts]),
            )
        )
        rooms = [self.rooms[row] for row in rows]
        states = _gathered([room.states for room in rooms], objects)
        pairs = _gathered([room.pairs for room in rooms], both.flatten(1))
        semantic, contextual, place = states.unbind(2)
        return EncodedRooms(
            semantic,
            contextual,
            place,
            pairs.unflatten(1, (size, size)),
            _taken(self.boxes, flat),
            _taken(self.inventory.label, flat),
            _taken(self.inventory.trust, flat) * mask[..., None],
            mask,
        )

    def voters(self, rows: Sequence[int]) -> Voters:
        """The objects of these rooms, in one row without padding."""
        states = _joined([self.rooms[row].states for row in rows])[None]
        mask = torch.ones_like(states[:, :, 0, 0], dtype=torch.bool)
        return Voters(states[:, :, 0], states[:, :, 1], mask, mask)


def _gathered(tables: Sequence[Tensor], rows: Tensor) -> Tensor:
    """`rows` (R, K) of each of R tables, as (R, K, ...)."""
    return _joined([_taken(table, own[None]) for table, own in zip(tables, rows, strict=True)])


# On a CPU these two leave the copying to NumPy. Torch would wake its threads, which then spin on
# another core, or stall the query if that core is taken.


def _taken(table: Tensor, rows: Tensor) -> Tensor:
    return torch.from_numpy(table.numpy().take(rows.numpy(), 0)) if table.is_cpu else table[rows]


def _joined(parts: list[Tensor]) -> Tensor:
    if parts[0].is_cpu:
        return torch.from_numpy(np.concatenate([part.numpy() for part in parts]))
    return torch.cat(parts)
