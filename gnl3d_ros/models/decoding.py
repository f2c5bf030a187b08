"""From logits to targets (section 3.5)."""

from torch import Tensor

from gnl3d_ros.models.config import Thresholds
from gnl3d_ros.models.listener import Scores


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
