"""What the listener is told about boxes and colours, alone and in pairs.

The paper's features depend on the frame. The relative ones do not: each is measured in the frame
of one of the objects, or says how an object stands among its peers, which share its label.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from gnl3d_ros.scene.geometry import Floats, Ints, turn
from gnl3d_ros.scene.survey import Survey, peer_groups, right_of

PROXIMITY = 0
"""The pair feature that is the spatial proximity matrix."""
CENTRE, SIZE, TINT = slice(3), slice(3, 6), slice(6, 9)
"""Among the paper's features of an object."""


def feature_counts(relative: bool) -> tuple[int, int]:
    """How many features `describe` gives an object and a pair."""
    return (84, 44) if relative else (10, 6)


def describe(
    survey: Survey, labels: Sequence[str], colors: Floats, relative: bool
) -> tuple[Floats, Floats]:
    """Features of objects (N, U) and of pairs (N, N, F), the latter in half precision."""
    count, groups = len(labels), peer_groups(labels)
    known = ~np.isnan(colors.sum(axis=1))
    tint = np.where(known[:, None], colors / 127.5 - 1, 0)
    if relative:
        own = [*_shape(survey), *_colour(tint, known, groups), *_among_peers(survey, tint, groups)]
    else:
        own = [*survey.centers.T, *survey.sizes.T]
    objects = np.stack([*own, *tint.T, known], axis=1).astype(np.float32)
    # Filled one plane at a time: a room of 2,000 objects has four million pairs.
    planes = np.empty((feature_counts(relative)[1], count, count), dtype=np.float16)
    for plane, values in zip(planes, _pairs(survey, groups, relative), strict=True):
        torch.from_numpy(plane).copy_(torch.from_numpy(values))  # NumPy is slow to round to half
    return objects, np.ascontiguousarray(planes.transpose(1, 2, 0))


def turned(objects: Floats, pairs: Floats, angle: float) -> tuple[Floats, Floats]:
    """The paper's features of a room that is turned. Boxes take the nearest quarter turn."""
    objects, pairs = objects.copy(), pairs.copy()
    objects[:, CENTRE] = turn(objects[:, CENTRE], angle)
    if round(2 * angle / np.pi) % 2:
        objects[:, SIZE] = objects[:, SIZE][:, [1, 0, 2]]
    pairs[..., :-3:-1] = turn(pairs[..., :-3:-1], angle)  # the azimuth's cosine and sine
    return objects, pairs


def _standing(values: Floats, groups: list[Ints], scale: float | Floats, depth: int = 1) -> Floats:
    """Where each row of `values` (N, M) stands among its peers, as (2 * depth + 1, N, M).

    First whether it is among the 1, 2, ... `depth` least, then among as many of the greatest, and
    last its side of the median. All vary smoothly, so ties and the order of rows do not matter.
    """
    margins = np.zeros((2 * depth + 1, *values.shape), dtype=np.float32)
    margins[:-1] = np.inf
    for rows in groups:
        if len(rows) > 1:
            own = values[rows]
            ranked = np.sort(own, axis=0)
            cuts = ((ranked[1:] + ranked[:-1]) / 2)[:, None]
            known = min(depth, len(cuts))
            margins[:known, rows] = cuts[:known] - own
            margins[depth : depth + known, rows] = own - cuts[::-1][:known]
            margins[-1, rows] = own - (ranked[len(rows) // 2] + ranked[(len(rows) - 1) // 2]) / 2
    margins /= scale
    return np.tanh(margins, out=margins)


def _own_sizes(survey: Survey) -> tuple[Floats, Floats]:
    """Each box's width and depth, as seen from its front."""
    rows = np.arange(len(survey.sizes))
    return survey.sizes[rows, 1 - survey.back % 2], survey.sizes[rows, survey.back % 2]


def _shape(survey: Survey) -> Iterator[Floats]:
    width, depth = _own_sizes(survey)
    for side in (width, depth, survey.sizes[:, 2]):
        yield np.log(side.clip(max=20)) / 2 + 0.3
    yield np.tanh(2 * np.log(width / depth))
    yield np.tanh(2 * np.abs(np.log(width / depth)))
    yield from (np.tanh(survey.bottom / 1.5), np.tanh(survey.top / 2), np.tanh(survey.bottom / 0.2))
    around = np.take_along_axis(survey.clearance, (survey.back[:, None] + np.arange(4)) % 4, axis=1)
    yield from np.exp(-around.T / 0.3)
    yield from np.tanh(around.T / 2.5)
    yield np.exp(-survey.corner_distance / 0.6)
    yield np.tanh(1.5 * survey.centre_distance / np.linalg.norm(survey.half))
    for direction in (survey.front, right_of(-survey.front)):
        yield np.tanh((survey.centers[:, :2] * direction).sum(axis=1) / 2)


def _colour(tint: Floats, known: NDArray[np.bool_], groups: list[Ints]) -> Iterator[Floats]:
    """Hue and brightness, as they are and against the room's light and the object's peers."""
    red, green, blue = np.log(tint.T + 1.15)
    look = np.stack([(red + green + blue) / 3, 3 * (red - green), 3 * (green - blue)], axis=1)
    look *= known[:, None]
    light = np.median(look[known], axis=0) if known.any() else 0
    peers = np.empty_like(look)
    for rows in groups:
        peers[rows] = look[rows].mean(axis=0)
    for values in (look, look - light, 2 * (look - peers)):
        yield from np.tanh(values * known[:, None]).T


def _among_peers(survey: Survey, tint: Floats, groups: list[Ints]) -> Iterator[Floats]:
    count = len(tint)
    peers, lone, crowd, apart, across, away = np.zeros((6, count), dtype=np.float32)
    for rows in groups:
        peers[rows], lone[rows] = len(rows), 3.0
        if len(rows) > 1:
            gaps = survey.gap[np.ix_(rows, rows)] + 3 * np.eye(len(rows))
            lone[rows], crowd[rows] = gaps.min(axis=1), np.exp(-gaps / 0.5).sum(axis=1)
            places = survey.centers[rows, :2] - survey.centers[rows, :2].mean(axis=0)
            view = survey.view_of(rows)
            apart[rows] = np.linalg.norm(places, axis=1)
            across[rows], away[rows] = places @ right_of(view), places @ view
    yield from (peers == 1, peers == 2, np.tanh((peers - 1) / 4), np.tanh(lone), np.tanh(crowd / 2))
    yield from (np.tanh(across), np.tanh(away))
    long, short = survey.sizes[:, :2].max(axis=1), survey.sizes[:, :2].min(axis=1)
    measures = [
        (np.log(survey.bulk), 0.12),
        (np.log(long), 0.08),
        (np.log(long / short), 0.1),
        (survey.sizes[:, 2], 0.08),
        (survey.centers[:, 2], 0.1),
        (tint.mean(axis=1), 0.08),
        (survey.corner_distance, 0.2),
        (survey.centre_distance, 0.2),
        (survey.clearance.min(axis=1), 0.15),
        (lone, 0.15),
        (apart, 0.15),
        (away, 0.15),
    ]
    values, scales = zip(*measures, strict=True)
    standing = _standing(np.stack(values, axis=1), groups, np.array(scales))
    yield from standing.transpose(0, 2, 1).reshape(-1, count)
    order = _standing(across[:, None], groups, 0.12, depth=3)[..., 0]
    yield from (*order, 1 - np.abs(order[-1]))


def _pairs(survey: Survey, groups: list[Ints], relative: bool) -> Iterator[Floats]:
    x, y, z = survey.offsets()
    flat = np.hypot(x, y) + 1e-3
    distance = np.hypot(flat, z)
    closeness = 1 / (distance + 0.01)
    yield closeness / closeness.sum(axis=1, keepdims=True)
    yield from (distance / distance.max(), z / distance, flat / distance)
    if not relative:
        yield from (y / flat, x / flat)
        return

    front, right = survey.front, right_of(-survey.front)
    ahead = x * front[:, 0] + y * front[:, 1]  # the object, in the other's frame
    aside = x * right[:, 0] + y * right[:, 1]
    yield from (ahead / flat, aside / flat, ahead.T / flat, aside.T / flat)
    yield from (np.tanh(ahead.T / 2), np.tanh(aside.T / 2))
    width, depth = _own_sizes(survey)
    for along, across, span in ((ahead, aside, width), (aside, ahead, depth)):
        yield np.tanh(along / 0.3) * np.exp(-np.maximum(np.abs(across) - span / 2, 0) / 0.5)
    alike = front @ front.T
    yield from (alike, np.maximum(alike, 0) * np.exp(-np.abs(ahead) / 0.6))
    yield from _contact(survey, z)

    peers = np.zeros_like(flat)
    for rows in groups:
        peers[np.ix_(rows, rows)] = 1
    yield from (peers, np.eye(len(peers)))
    by_gap = _standing(survey.gap + 0.02 * distance, groups, 0.15, depth=3)
    yield from (*by_gap[:5], by_gap[0].T)
    yield from _standing(distance, groups, 0.2)[:2]
    order = _standing(aside, groups, 0.15, depth=2)
    yield from (*order[:4], 1 - np.abs(order[4]))


def _contact(survey: Survey, rise: Floats) -> Iterator[Floats]:
    gap, cover = survey.gap, survey.cover
    yield from (
        np.tanh(gap / 3),
        np.exp(-gap / 0.12),
        np.exp(-gap / 0.6),
        np.tanh((1.3 - gap) / 0.2),
    )
    stacked = np.tanh(4 * np.maximum(cover, cover.T))
    lift = survey.bottom[:, None] - survey.top
    higher = stacked * np.tanh((survey.bottom[:, None] - survey.bottom) / 0.2)
    for matrix in (cover, np.tanh(lift / 0.25), stacked * np.exp(-((lift / 0.18) ** 2))):
        yield from (matrix, matrix.T)
    yield from (higher, stacked * np.tanh(np.maximum(np.maximum(lift, lift.T), 0) / 0.15))
    yield from (np.tanh(rise / 0.5), np.tanh(np.log(survey.area[:, None] / survey.area) / 2))
    yield np.tanh((survey.top[:, None] - survey.top) / 0.2)
