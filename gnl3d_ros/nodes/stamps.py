"""Whether a cloud is older than the stored room, on clocks that may jump back."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from gnl3d_ros.errors import RoomError

_SKEW_SECONDS = 1.0
_RESTART_SECONDS = 5.0
_RESTART_CLOUDS = 3


@dataclass
class _Run:
    """Old clouds in a row whose stamps rise."""

    began: float
    stamp: float
    count: int


class Stamps:
    """Each room's latest stamp, in seconds. A cloud without a stamp is never too old."""

    def __init__(
        self, clock: Callable[[], float], steady: Callable[[], float] = time.monotonic
    ) -> None:
        self._clock, self._steady = clock, steady
        self._latest: dict[str, float] = {}
        self._runs: dict[str, _Run] = {}

    def check(self, name: str, stamp: float | None) -> None:
        """Raise `RoomError` if a cloud with this stamp must not replace the room."""
        if stamp is not None and self.is_stale(name, stamp):
            age = self._latest[name] - stamp
            raise RoomError(f"room {name!r}: its cloud is {age:.3f} s older than the stored room")

    def is_stale(self, name: str, stamp: float | None) -> bool:
        """Whether a cloud with this stamp must not replace the room."""
        latest = self._latest.get(name)
        if stamp is None or latest is None or stamp >= latest:
            return False
        if stamp <= self._clock() + _SKEW_SECONDS < latest:
            return False  # the stored room is from the future, so this node's clock jumped back
        # A sender whose own clock jumped, as a looping bag's does, keeps counting up from there.
        run = self._runs.get(name)
        if run is None or stamp < run.stamp:
            run = self._runs[name] = _Run(self._steady(), stamp, 1)
        elif stamp > run.stamp:
            run.stamp, run.count = stamp, run.count + 1
        return run.count < _RESTART_CLOUDS or self._steady() - run.began < _RESTART_SECONDS

    def note(self, name: str, stamp: float | None) -> None:
        """Record the stamp of a cloud that was stored."""
        self._runs.pop(name, None)
        if stamp is not None:
            self._latest[name] = stamp
