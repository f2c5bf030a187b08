"""What each relation of a generated sentence means, in geometry.

These rules label training data. They never answer a query.
"""

from functools import partial

import numpy as np

from gnl3d_ros.data.scenes import Scene
from gnl3d_ros.data.spatial import (
    along,
    between,
    closest_few,
    facing_walls,
    far_side,
    gap,
    isolation,
    middle,
    off_centre,
    rightward,
    side,
    stacked,
    surrounded,
)
from gnl3d_ros.data.verdicts import (
    Judge,
    Question,
    Verdict,
    below_limit,
    extreme,
    half,
    own,
    within,
)
from gnl3d_ros.scene.geometry import Floats

_LOOKALIKES = [
    {"white", "grey", "beige"},
    {"grey", "black"},
    {"brown", "beige"},
    {"brown", "orange", "red"},
    {"yellow", "beige"},
    {"pink", "purple"},
    {"blue", "purple"},
]


def painted(ask: Question) -> Verdict:
    paints = ask.scene.paints[ask.rows]
    yes = paints == ask.paint
    if not ask.scene.coloured:  # the map cannot contradict the speaker
        return Verdict(yes | True, yes & False, np.zeros(len(yes)))
    similar = np.array(
        [not paint or any({paint, ask.paint} <= s for s in _LOOKALIKES) for paint in paints]
    )
    return Verdict(yes, similar & ~yes, yes + 0.5 * similar)


def _elongation(scene: Scene) -> Floats:
    ordered = np.sort(scene.survey.sizes, axis=1)
    flat = ordered[:, 0] < 0.25 * ordered[:, 1]  # a picture's shape is that of its face
    footprint = np.abs(np.log(scene.survey.sizes[:, 0] / scene.survey.sizes[:, 1]))
    return np.where(flat, np.log(ordered[:, 2] / ordered[:, 1]), footprint)


_SIZE = own(lambda scene: np.log(scene.survey.bulk))
_LENGTH = own(lambda scene: np.log(scene.survey.sizes[:, :2].max(axis=1)))
_HEIGHT = own(lambda scene: scene.survey.sizes[:, 2])
_LEVEL = own(lambda scene: scene.survey.centers[:, 2])
_LIGHT = own(lambda scene: np.nan_to_num(scene.room.colors.mean(axis=1)))
_CORNER = own(lambda scene: scene.survey.corner_distance)
_CENTRE = own(lambda scene: scene.survey.centre_distance)
_WALL = own(lambda scene: scene.survey.clearance.min(axis=1))
_most, _least = partial(extreme, sign=1), partial(extreme, sign=-1)

FILTERS: dict[str, Judge] = {
    "on": stacked(touching=True, upper=True),
    "supporting": stacked(touching=True, upper=False),
    "above": stacked(touching=False, upper=True),
    "below": stacked(touching=False, upper=False),
    "next to": below_limit(gap, 1.2, 1.5),
    "touching": below_limit(gap, 0.4, 1.5),
    "surrounded": surrounded,
    "end of": along(end=True),
    "middle of": along(end=False),
    "between": between,
    "between two": between,
    "front": side(1),
    "back": side(-1),
    "right": side(1j),
    "left": side(-1j),
    "same wall": facing_walls(1),
    "opposite": facing_walls(-1),
    "colour": painted,
    "corner": below_limit(_CORNER, 0.8, 1.8),
    "against wall": within(lambda scene: scene.survey.clearance.min(axis=1), 0.2, 0.6),
    "on floor": within(lambda scene: scene.survey.bottom, 0.15, 0.35),
    "hung": within(
        lambda s: s.survey.clearance.min(axis=1) + np.maximum(0.6 - s.survey.bottom, 0), 0.15, 0.5
    ),
}
"""Relations that hold or fail for each object, so that a room may have no match."""

CHOICES: dict[str, Judge] = {
    "upper": half(_LEVEL, 1, 0.2),
    "lower": half(_LEVEL, -1, 0.2),
    "large": half(_SIZE, 1, 0.25),
    "small": half(_SIZE, -1, 0.25),
    "tall": half(_HEIGHT, 1, 0.15),
    "short": half(_HEIGHT, -1, 0.15),
    "long": half(_LENGTH, 1, 0.15),
    "narrow": half(_LENGTH, -1, 0.15),
    "square": half(own(_elongation), -1, 0.25),
    "oblong": half(own(_elongation), 1, 0.25),
    "dark": half(_LIGHT, -1, 18),
    "light": half(_LIGHT, 1, 18),
    "fore": half(far_side, -1, 0.12),
    "rear": half(far_side, 1, 0.12),
    "end": half(off_centre, 1, 0.25),
    "largest": _most(_SIZE, margin=0.2),
    "smallest": _least(_SIZE, margin=0.2),
    "tallest": _most(_HEIGHT, margin=0.1),
    "shortest": _least(_HEIGHT, margin=0.1),
    "longest": _most(_LENGTH, margin=0.12),
    "highest": _most(_LEVEL, margin=0.12),
    "lowest": _least(_LEVEL, margin=0.12),
    "alone": _most(isolation, margin=0.3),
    "central": _least(_CENTRE, margin=0.3),
    "nearest corner": _least(_CORNER, margin=0.25),
    "nearest wall": _least(_WALL, margin=0.2),
    "farthest wall": _most(_WALL, margin=0.2),
    "closest": _least(gap, margin=0.17),
    "farthest": _most(gap, margin=0.17),
    "closest few": closest_few,
    "middle": middle,
    "leftmost": _least(rightward, margin=0.15),
    "rightmost": _most(rightward, margin=0.15),
    # The speaker looks away from the anchor, so the sides swap.
    "own left": _most(rightward, margin=0.15),
    "own right": _least(rightward, margin=0.15),
}
"""Relations that choose among what is left, in the order in which they apply."""
