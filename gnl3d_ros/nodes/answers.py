"""From a query to its `GroundingResult`, whatever goes wrong on the way."""

import time
from collections.abc import Sequence

from std_msgs.msg import Header

from gnl3d_ros.errors import NoMapError, QueryError
from gnl3d_ros.msg import GroundingResult, RoomScore
from gnl3d_ros.nodes import messages
from gnl3d_ros.nodes.goal_finder import GoalFinder
from gnl3d_ros.nodes.live_map import BUILDING, DISK, LiveMap
from gnl3d_ros.nodes.parameters import Parameters
from gnl3d_ros.nodes.settings import GroundingSettings
from gnl3d_ros.scene.goals import Goal
from gnl3d_ros.scene.result import Result

_CAUSES_SHOWN = 3
_HEARING_SECONDS = 0.02  # for a first cloud that the query has overtaken


class Answers:
    """Answers from the live map. Use it from one thread."""

    def __init__(
        self, live: LiveMap, goals: GoalFinder, parameters: Parameters[GroundingSettings]
    ) -> None:
        self._live, self._goals, self._parameters = live, goals, parameters
        grounder = live.grounder
        self.model_thresholds = {
            "room_threshold": float(grounder.room_threshold),
            "object_threshold": float(grounder.object_threshold),
        }

    def answer(self, text: str, rooms: Sequence[str], header: Header) -> GroundingResult:
        """The status, message, targets and goal for a query over `rooms`, or over all."""
        settings = self._parameters.now
        if not self._live.grounder.rooms:
            time.sleep(_HEARING_SECONDS)
        # Read before the search, so that a room which lands during it is not taken as searched.
        pending = self._pending(rooms)
        reply = GroundingResult(header=header, rooms_pending=len(pending))
        try:
            result = self._search(text, rooms, pending, settings)
        except QueryError as error:
            reply.status, reply.message = GroundingResult.BAD_QUERY, str(error)
            return reply
        if result is not None:
            _add_result(reply, result)
            if not rooms:
                pending |= self._heard_since(result)
                reply.rooms_pending = len(pending)
        if result is not None and result.targets:
            goal = Goal(reason=_waiting(pending)) if pending else self._goals.find(result, settings)
            reply.status = GroundingResult.FOUND
            reply.message = f"{_count(len(result.targets), 'target')} found"
            _add_goal(reply, result, goal)
        elif pending:
            reply.status = GroundingResult.MAP_INCOMPLETE
            reply.message = f"nothing matches so far, but {_waiting(pending)}"
        elif result is None:
            reply.status, reply.message = GroundingResult.NO_MAP, "the map has no rooms yet"
        else:
            reply.status = GroundingResult.NOT_FOUND
            reply.message = f"nothing matches in {_count(reply.rooms_searched, 'room')}"
        if not reply.targets and (causes := self._live.missing()):
            reply.message += "".join(f"; refused: {cause}" for cause in causes[-_CAUSES_SHOWN:])
        return reply

    def _pending(self, rooms: Sequence[str]) -> set[str]:
        pending = self._live.pending()
        if not rooms:
            return pending
        if pending & {BUILDING, DISK}:  # these may bring a room of any name
            return {*rooms} - self._live.grounder.rooms.keys()
        return pending & {*rooms}

    def _heard_since(self, result: Result) -> set[str]:
        """New rooms that the search missed. A query can overtake a cloud sent just before it."""
        pending, now = self._live.pending(), self._live.grounder.rooms
        return pending if now is result.rooms else pending | (now.keys() - result.rooms.keys())

    def _search(
        self, text: str, rooms: Sequence[str], pending: set[str], settings: GroundingSettings
    ) -> Result | None:
        """None where there is no room to search."""
        grounder = self._live.grounder
        for name, stored in self.model_thresholds.items():
            value = getattr(settings, name)
            setattr(grounder, name, stored if value is None else value)
        ready = [room for room in rooms if room not in pending]
        if rooms and not ready:
            return None
        try:
            return grounder.ground(text, ready or None)
        except NoMapError:
            return None


def _add_result(reply: GroundingResult, result: Result) -> None:
    reply.targets = [messages.target_message(target) for target in result.targets]
    best = dict(zip(result.targets[: len(result.candidates)], reply.targets, strict=False))
    reply.candidates = [best.get(own) or messages.target_message(own) for own in result.candidates]
    ranked = sorted(result.room_scores.items(), key=lambda pair: -pair[1])
    reply.room_scores = [RoomScore(room=room, score=float(score)) for room, score in ranked]
    reply.rooms_searched = len(ranked)


def _add_goal(reply: GroundingResult, result: Result, goal: Goal) -> None:
    reply.ambiguous = goal.ambiguous
    if goal.pose is None or goal.target is None:
        reply.message += f"; no goal: {goal.reason}"
        return
    reply.has_goal, reply.goal.header = True, reply.header
    messages.set_pose(reply.goal.pose, goal.pose.x, goal.pose.y, goal.pose.z, goal.pose.yaw)
    reply.goal_target = reply.targets[result.targets.index(goal.target)]
    if goal.ambiguous:
        reply.message += "; ambiguous, so the goal is at one of the best"


def _waiting(pending: set[str]) -> str:
    return f"the map still waits for {_count(len(pending), 'room')}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
