"""From logits to targets (section 3.5)."""

from dataclasses import replace

from torch import Tensor

from gnl3d_ros.models.config import Thresholds
from gnl3d_ros.models.listener import EncodedRooms, Query, Scores
from gnl3d_ros.models.matching import naming_logits

_UNNAMED = 4.0  # logits


def doubting_names(
    scores: Scores, query: Query, rooms: EncodedRooms, thresholds: Thresholds
) -> Scores:
    """One query's `scores`, with far lower odds for a room whose best object no word names.

    The room threshold is low because people describe things loosely. Without this, one room of many
    would pass it with a wall when the thing itself is nowhere.
    """
    if query.match is None:
        return scores
    named = naming_logits(query.match).sigmoid() >= thresholds.name
    best = named[rooms.label].any(dim=2).gather(1, scores.objects.argmax(dim=1, keepdim=True))
    return replace(scores, room=scores.room - _UNNAMED * ~best[:, 0])


def decode(scores: Scores, thresholds: Thresholds, multi_target: bool) -> tuple[Tensor, Tensor]:
    """For each object (R, N): the probability that it is a target, and whether it is taken as one.

    A room over its threshold always answers with its best object, so that two equally likely
    objects do not cancel each other.
    """
    room, logits = scores.room.double().sigmoid()[:, None], scores.objects.double()
    within = logits.sigmoid() if multi_target else logits.softmax(dim=1)
    chosen = logits == logits.amax(dim=1, keepdim=True)
    if multi_target:
        chosen |= within > thresholds.object
    return room * within, chosen & (room > thresholds.room)
