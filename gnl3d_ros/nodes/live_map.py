"""The map while it changes: clouds wait in line here and are encoded off the query's path."""

import itertools
import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gnl3d_ros.errors import MAX_ROOMS, RoomError
from gnl3d_ros.nodes.stamps import Stamps
from gnl3d_ros.scene.layout import prepare_room
from gnl3d_ros.scene.room import Room

if TYPE_CHECKING:
    from gnl3d_ros.grounder import Grounder

# Two sources whose rooms have names of their own.
BUILDING = "building"
DISK = "the map on disk"

_FALLBACKS = 2  # earlier clouds, kept in case the newest is refused
_PREPARED_ROOMS = 100  # a scan's plan takes half a megabyte, so later rooms wait for a goal
_tickets = itertools.count()


@dataclass(frozen=True)
class Update:
    """A message that holds the whole of one room, or of a building."""

    source: str
    """The room's name, or `BUILDING`."""
    build: Callable[[], Sequence[Room]]
    stamp: float | None = None
    from_disk: bool = False
    ticket: int = field(default_factory=_tickets.__next__)

    @property
    def recency(self) -> tuple[bool, float, int]:
        return not self.from_disk, math.inf if self.stamp is None else self.stamp, self.ticket


class LiveMap:
    """Feeds a `Grounder` from one thread, and knows which rooms are still on their way."""

    def __init__(
        self,
        grounder: "Grounder",
        clock: Callable[[], float],
        refuse: Callable[[str], None],
        aliases: Mapping[str, Sequence[str]],
        robot_height: Callable[[], float],
    ) -> None:
        self.grounder = grounder
        self.version = 0
        """Rises whenever a room is set or removed."""
        self._refuse, self._aliases, self._robot_height = refuse, aliases, robot_height

        self._line = threading.Condition()  # guards this group
        self._waiting: dict[str, list[Update]] = {}
        self._in_hand: str | None = None
        self._expected: dict[str, float] = {}
        self._stored: dict[str, set[str]] = {}  # each source's rooms
        self._missing: dict[str, str] = {}
        self._closed = False

        self._writing = threading.Lock()  # guards this group and changes to the grounder
        self._stamps = Stamps(clock)
        self._seen_live: set[str] = set()
        self._removed_at: dict[str, int] = {}

        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def submit(self, update: Update) -> None:
        """Put a message in line. Of a source's messages only the newest usable one is encoded."""
        with self._line:
            self._expected.pop(update.source, None)
            line = self._waiting.setdefault(update.source, [])
            line.append(update)
            line.sort(key=lambda each: each.recency, reverse=True)
            del line[1 + _FALLBACKS :]
            self._line.notify()

    def expect(self, sources: Iterable[str], seconds: float = math.inf) -> None:
        """Count these as pending until their first message comes or `seconds` pass."""
        deadline = time.monotonic() + seconds
        with self._line:
            for source in sources:
                if source not in self._stored and source not in self._missing:
                    self._expected[source] = deadline

    def stop_expecting(self, sources: Iterable[str]) -> None:
        with self._line:
            for source in sources:
                self._expected.pop(source, None)

    def pending(self) -> set[str]:
        """The sources whose first message is not in the map yet."""
        now = time.monotonic()
        with self._line:
            self._expected = {name: end for name, end in self._expected.items() if end > now}
            coming = {*self._expected, *self._waiting, self._in_hand}
            first = {name for name in coming if name is not None and name not in self._stored}
        return first - self.grounder.rooms.keys() if first else first

    def holds(self, source: str) -> bool:
        """Whether a message of this source is in the map or in line."""
        with self._line:
            return source in self._stored or source in self._waiting or source == self._in_hand

    def missing(self) -> list[str]:
        """Why each source that has only ever been refused is not in the map, latest last."""
        with self._line:
            return list(self._missing.values())

    def refuse(self, source: str, reason: str) -> None:
        """Report a message that could not be used."""
        with self._line:
            self._expected.pop(source, None)
            self._missing.pop(source, None)
            if source not in self._stored:
                self._missing[source] = reason
                if len(self._missing) > MAX_ROOMS:
                    del self._missing[next(iter(self._missing))]
        self._refuse(reason)

    def forget(self, source: str) -> None:
        """Drop what waits or is known of a source. Its rooms stay."""
        with self._line:
            for table in (self._waiting, self._expected, self._stored, self._missing):
                table.pop(source, None)

    def remove(self, name: str) -> None:
        """Remove a room, and every cloud of it that has been heard. Raises `RoomError` if none."""
        with self._writing:
            only_heard_of = name in self.pending() or name in self._missing
            if name in self.grounder.rooms or not only_heard_of:
                self.grounder.remove_room(name)
                self.version += 1
            self._removed_at[name] = next(_tickets)
            self._seen_live.discard(name)
            self.forget(name)

    def close(self) -> None:
        """Finish the room in hand and stop."""
        with self._line:
            self._closed = True
            self._line.notify()
        self._thread.join()

    def _work(self) -> None:
        while line := self._next():
            for update in line:
                try:
                    self._apply(update)
                    break
                except RoomError as error:
                    self.refuse(update.source, str(error))
                except Exception as error:  # such as a full GPU: the other rooms must go on
                    self.refuse(update.source, f"room {update.source!r}: {error!r}")

    def _next(self) -> list[Update]:
        with self._line:
            self._in_hand = None
            self._line.wait_for(lambda: self._waiting or self._closed)
            if self._closed:
                return []
            self._in_hand = next(iter(self._waiting))
            return self._waiting.pop(self._in_hand)

    def _apply(self, update: Update) -> None:
        rooms = update.build()
        names = {room.name for room in rooms}
        with self._writing:
            if update.ticket < self._removed_at.get(update.source, -1):
                return
            if update.from_disk and update.source in self._seen_live:
                return
            self._stamps.check(update.source, update.stamp)
            for room in rooms:
                self._store(room, update)
            for gone in (self._stored.get(update.source, names) - names) & {*self.grounder.rooms}:
                if gone not in self._stored:  # unless it has a source of its own
                    self.grounder.remove_room(gone)
                    self.version += 1
            self._stamps.note(update.source, update.stamp)
            with self._line:
                self._stored[update.source] = names
                self._missing.pop(update.source, None)

    def _store(self, room: Room, update: Update) -> None:
        if update.ticket < self._removed_at.get(room.name, -1):
            return
        if self._stamps.is_stale(room.name, update.stamp):
            return  # one room of a building, which has a newer cloud of its own
        if len(self.grounder.rooms) <= _PREPARED_ROOMS:
            prepare_room(room, self._robot_height())
        self.grounder.set_room(room, aliases=self._aliases.get(room.name, ()))
        self.version += 1
        self._stamps.note(room.name, update.stamp)
        if not update.from_disk:
            self._seen_live.add(room.name)
