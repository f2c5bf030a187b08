"""Between queries, the work for goals that depends on the map alone."""

import math
import time
from collections.abc import Iterator

from gnl3d_ros.nodes.live_map import LiveMap
from gnl3d_ros.nodes.parameters import Parameters
from gnl3d_ros.nodes.settings import GroundingSettings
from gnl3d_ros.nodes.worker import Worker
from gnl3d_ros.scene.goals import GoalSettings, prepare_goals

_MOST_SECONDS = 1.0
_REST = 100  # times as long as the last round took, so a changing map costs 1% of a core at most


class Groundwork:
    """Finds the places round every object once the map stands still. Call `refresh` regularly."""

    def __init__(
        self, live: LiveMap, parameters: Parameters[GroundingSettings], queries: Worker
    ) -> None:
        self._live, self._parameters, self._queries = live, parameters, queries
        self._seen, self._due, self._spent = self._state(), math.inf, 0.0

    def refresh(self) -> None:
        """Start a round if the map is whole, and it and the settings have long been the same."""
        now = time.monotonic()
        if (state := self._state()) != self._seen:
            self._seen, self._due = state, now + _REST * self._spent
        elif now >= self._due and not self._live.pending():
            self._due, self._spent = math.inf, 0.0
            self._queries.between_jobs(self._round(*state))

    def _state(self) -> tuple[int, GoalSettings]:
        return self._live.version, self._parameters.now.goal_settings

    def _round(self, version: int, settings: GoalSettings) -> Iterator[None]:
        start = time.thread_time()
        for _ in prepare_goals(self._live.grounder.rooms, settings):
            self._spent += time.thread_time() - start
            if self._spent > _MOST_SECONDS or self._state() != (version, settings):
                return
            yield
            start = time.thread_time()
