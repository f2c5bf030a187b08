"""A map of encoded rooms: a sentence in, the objects that it describes out."""

import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

import torch

from gnl3d_ros.errors import MAX_ROOMS, ModelError, NoMapError, QueryError, RoomError
from gnl3d_ros.models.cache import CachedRoom, RoomIndex, encode_room
from gnl3d_ros.models.folder import Model, load_model
from gnl3d_ros.models.graphs import GraphSteps, as_graphs
from gnl3d_ros.models.search import Findings, search
from gnl3d_ros.models.steps import Steps
from gnl3d_ros.scene.places import Places
from gnl3d_ros.scene.result import Result, Target
from gnl3d_ros.scene.room import Room


@dataclass(frozen=True, eq=False)
class _Entry:
    room: Room
    aliases: tuple[str, ...]
    cached: CachedRoom | None
    """None for a room without objects."""


class _Map:
    """One state of the map. It never changes, so a query sees each room wholly old or new."""

    def __init__(self, model: Model, entries: Mapping[str, _Entry]) -> None:
        self.model, self.entries = model, entries

    @cached_property
    def rooms(self) -> Mapping[str, Room]:
        return MappingProxyType({name: entry.room for name, entry in self.entries.items()})

    @cached_property
    def places(self) -> Places:
        return Places({name: entry.aliases for name, entry in self.entries.items()})

    @cached_property
    def whole(self) -> RoomIndex | None:
        return self.index(self.entries)

    def index(self, names: Iterable[str]) -> RoomIndex | None:
        cached = {name: room for name in names if (room := self.entries[name].cached)}
        return RoomIndex(self.model, cached) if cached else None


class Grounder:
    """Finds the objects that a sentence describes, in every room. Threads may share one.

    `model` is a model folder, by default the shipped one. `device` is a torch device, or "auto"
    for CUDA where there is one. `exact` runs in torch and skips no room. A model's focus holds in
    both modes. `threads` share the rooms of a large map.
    """

    def __init__(
        self,
        model: Path | str | Model | None = None,
        device: str = "auto",
        exact: bool = False,
        threads: int = 1,
    ) -> None:
        if not isinstance(threads, int) or threads < 1:
            raise ModelError(f"threads must be a whole number from 1, not {threads!r}")
        self.device, self.exact = _usable_device(device), exact
        loaded = model if isinstance(model, Model) else load_model(model)
        if (
            loaded is model
            and loaded.text.model.device != torch.empty(0, device=self.device).device
        ):
            loaded = deepcopy(loaded)  # moving it would take it from those who share it
        self.model = loaded.to(self.device).eval()
        self._steps = Steps(self.model) if exact or self.device != "cpu" else as_graphs(self.model)
        # torch shares each operation among threads of its own.
        self._threads = threads if isinstance(self._steps, GraphSteps) else 1
        self.room_threshold = self.model.config.thresholds.room
        self.object_threshold = self.model.config.thresholds.object
        self._map, self._lock = _Map(self.model, {}), threading.Lock()

    @property
    def rooms(self) -> Mapping[str, Room]:
        """The map as it is now. Later changes do not show in it."""
        return self._map.rooms

    def set_room(self, room: Room, aliases: Collection[str] = ()) -> None:
        """Add `room`, or replace the room of its name. Sentences may also call it by `aliases`."""
        if not isinstance(room, Room):
            raise RoomError(f"set_room takes a Room, not {type(room).__name__}")
        known = self._map.entries.get(room.name)
        self._check_space(room.name)
        if known and _same_content(known.room, room):
            cached = known.cached
        else:
            with self._computing():
                cached = encode_room(self.model, room) if len(room) else None
        entry = _Entry(room, (aliases,) if isinstance(aliases, str) else tuple(aliases), cached)
        with self._lock:
            self._check_space(room.name)
            self._map = _Map(self.model, {**self._map.entries, room.name: entry})

    def remove_room(self, name: str) -> None:
        """Forget the room of this name."""
        with self._lock:
            entries = dict(self._map.entries)
            if entries.pop(name, None) is None:
                raise RoomError(f"the map has no room {name!r}")
            self._map = _Map(self.model, entries)

    def ground(self, text: str, rooms: Collection[str] | None = None) -> Result:
        """Every object that `text` describes, in `rooms` or else in the whole map."""
        state = self._map
        if not isinstance(text, str):
            raise QueryError(f"a query must be text, not {type(text).__name__}")
        with self._computing():
            tokens = self.model.text.tokenize([text])
            if not state.entries:
                raise NoMapError("the map has no rooms yet")
            rest, named = state.places.split(text)
            tokens = tokens if named is None else self.model.text.tokenize([rest])
            names = _searched(state, rooms, named)
            index = state.whole if len(names) == len(state.entries) else state.index(names)
            thresholds = replace(
                self.model.config.thresholds, room=self.room_threshold, object=self.object_threshold
            )
            found = (
                search(self._steps, tokens, index, thresholds, self.exact, self._threads)
                if index
                else Findings([], [], {})
            )
        targets, candidates = (
            [Target.of(state.rooms[hit.room], hit.row, -hit.doubt) for hit in hits]
            for hits in (found.targets, found.candidates)
        )
        return Result(
            targets, candidates, dict.fromkeys(names, 0.0) | found.room_scores, state.rooms
        )

    def _check_space(self, name: str) -> None:
        if len(self._map.entries) >= MAX_ROOMS and name not in self._map.entries:
            raise RoomError(
                f"room {name!r} would put the map over the limit of {MAX_ROOMS:,} rooms"
            )

    @contextmanager
    def _computing(self) -> Iterator[None]:
        try:
            with torch.inference_mode():
                yield
        except torch.cuda.OutOfMemoryError as error:
            raise ModelError(f"{self.device} ran out of memory; the map is as it was") from error


def _searched(
    state: _Map, asked: Collection[str] | None, named: Collection[str] | None
) -> list[str]:
    """The rooms that the caller asks for and the sentence allows."""
    names = list(state.entries)
    if asked is not None:
        names = [asked] if isinstance(asked, str) else list(dict.fromkeys(asked))
        if unknown := [name for name in names if name not in state.entries]:
            raise QueryError(f"the map has no room {unknown[0]!r}")
    return names if named is None else [name for name in names if name in named]


def _same_content(old: Room, new: Room) -> bool:
    """Whether the listener would see no difference."""
    if (old.labels, old.heading, old.floor, old.cloud is None) != (
        new.labels,
        new.heading,
        new.floor,
        new.cloud is None,
    ):
        return False
    pairs = [
        (getattr(old, name), getattr(new, name)) for name in ("centers", "sizes", "yaws", "colors")
    ]
    if old.cloud is not None and new.cloud is not None:
        pairs += [
            (getattr(old.cloud, name), getattr(new.cloud, name))
            for name in ("xyz", "rgb", "offsets")
        ]
    return all(
        a is b or (a is not None and b is not None and a.tobytes() == b.tobytes()) for a, b in pairs
    )


def _usable_device(name: str) -> str:
    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise ModelError(f"device {name!r} is none of auto, cpu, cuda and cuda:N") from error
    if device.type != "cpu" and not (
        device.type == "cuda" and (device.index or 0) < torch.cuda.device_count()
    ):
        raise ModelError(
            f"device {name!r} is not available; torch sees {torch.cuda.device_count()} CUDA devices"
        )
    return str(device)
