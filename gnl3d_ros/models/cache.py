"""Rooms as the listener keeps them between queries, and a whole map of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.inputs import collate, label_rows, room_input, stack_padded
from gnl3d_ros.models.listener import EncodedRooms, Voters
from gnl3d_ros.scene.room import Room

# A batch holds about this many objects, so that its tensors stay in the processor's cache.
_BATCH_OBJECTS = {"cpu": 768, "cuda": 32_768}
_PADDING = 96  # objects of padding that cost less than starting another batch


@dataclass(frozen=True, eq=False)
class CachedRoom:
    """One room with at least one object, encoded. Shapes are those of `EncodedRooms`, less R."""

    states: Tensor
    """(N, 3, D): semantic, contextual and place."""
    pairs: Tensor
    boxes: Tensor
    label: Tensor
    """Rows of `names`."""
    trust: Tensor
    names: tuple[str, ...]
    summary: Tensor


def encode_room(model: Model, room: Room) -> CachedRoom:
    """Run everything that does not depend on the query."""
    table = {"": 0}
    described = room_input(room, model.config, model.points.describe)
    batch = collate([described], [label_rows(described.labels, table)], model.text.model.device)
    encoded = model.listener.scene(batch, model.text.labels(list(table)))
    states = torch.stack([encoded.semantic[0], encoded.contextual[0], encoded.place[0]], dim=1)
    pairs = torch.from_numpy(described.pairs).to(states.device)
    return CachedRoom(
        states,
        pairs,
        batch.boxes[0],
        batch.label[0],
        batch.trust[0],
        tuple(table),
        encoded.summary()[0],
    )


class RoomIndex:
    """Some cached rooms with one table of labels, so that a query meets each label once."""

    def __init__(self, model: Model, rooms: Mapping[str, CachedRoom]) -> None:
        # In order of name, so that the order in which rooms came changes nothing.
        self.names = sorted(rooms)
        self.rooms = [rooms[name] for name in self.names]
        table = {"": 0}
        rows = [label_rows(np.array(room.names, dtype=object), table) for room in self.rooms]
        self.label = stack_padded(rows).to(model.text.model.device)
        """(R, any): each room's labels, as rows of `labels`."""
        self.labels = model.text.labels(list(table))
        self.summary = torch.stack([room.summary for room in self.rooms])

    def batches(self, rows: Sequence[int]) -> Iterator[list[int]]:
        """`rows` in batches of like size, so that a large room never pads the others."""
        batch, padding, size = list[int](), 0, 0
        for row in sorted(rows, key=lambda row: -len(self.rooms[row].label)):
            count = len(self.rooms[row].label)
            padding += size - count
            if batch and (
                padding > _PADDING
                or size * (len(batch) + 1) > _BATCH_OBJECTS[self.label.device.type]
            ):
                yield batch
                batch = []
            if not batch:
                padding, size = 0, count
            batch.append(row)
        if batch:
            yield batch

    def stack(self, rows: Sequence[int]) -> EncodedRooms:
        """These rooms, padded into one batch."""
        rooms = [self.rooms[row] for row in rows]
        states, boxes, label, trust = (
            pad_sequence([getattr(room, name) for room in rooms], batch_first=True)
            for name in ("states", "boxes", "label", "trust")
        )
        size = states.shape[1]
        pairs = states.new_zeros(len(rooms), size, size, rooms[0].pairs.shape[2])
        for padded, room in zip(pairs, rooms, strict=True):
            padded[: len(room.pairs), : len(room.pairs)] = room.pairs
        label = self.label[list(rows)].gather(1, label.flatten(1)).view_as(label)
        counts = torch.tensor([len(room.label) for room in rooms], device=states.device)
        mask = torch.arange(size, device=states.device) < counts[:, None]
        semantic, contextual, place = states.unbind(2)
        return EncodedRooms(semantic, contextual, place, pairs, boxes, label, trust, mask)

    def voters(self, rows: Sequence[int]) -> Voters:
        """The objects of these rooms, in one row without padding."""
        states = torch.cat([self.rooms[row].states for row in rows])[None]
        mask = torch.ones_like(states[:, :, 0, 0], dtype=torch.bool)
        return Voters(states[:, :, 0], states[:, :, 1], mask, mask)
