"""Items as scans find them: askew, thickened, and of less usual sizes than the catalogue's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from gnl3d_ros.data.catalog import kinds, read_yaml
from gnl3d_ros.data.plan import Item

# The most that a side may grow where a scan often takes in more: a headboard, a pedestal.
_GROWTH = {
    "bed": (0.2, 0.1, 0.9),
    "curtain": (2.0, 1.0, 0.1),
    "pillow": (0.5, 0.5, 0.4),
    "sink": (0.2, 0.2, 2.5),
    "trash can": (0.6, 0.6, 0.9),
    "window": (1.0, 1.0, 0.3),
}
_ANY_SIZE = (0.8, 1.15) * 3


@cache
def _found() -> dict[str, Any]:
    return read_yaml("found.yaml")


def loosened(item: Item, rng: np.random.Generator) -> Item:
    """Askew, thickened as a scanner thickens things, and of a less usual size."""
    if kinds()[item.kind].place == "structure":
        return replace(
            item, size=(item.size[0], item.size[1] + rng.exponential(0.04), item.size[2])
        )
    growth = 1 + rng.random() ** 2 * np.array(_GROWTH.get(item.kind, (0.15, 0.15, 0.15)))
    width, depth, height = item.size * growth * rng.lognormal(-0.03, 0.09, 3)
    depth += rng.exponential(0.025)
    rise = (height - item.size[2]) / 2 * (-1 if kinds()[item.kind].shape == "basin" else 1)
    return replace(
        item,
        center=(*item.center[:2], max(item.center[2] + rise, height / 2)),
        size=(width + rng.exponential(0.015), depth, height),
        yaw=item.yaw + rng.normal(0, 0.02 if width > 1.2 or rng.random() < 0.6 else 0.35),
    )


def as_found(items: Sequence[Item], rng: np.random.Generator) -> list[Item]:
    """The items that a segmenter picks out, loosened, and with the sizes of `found.yaml`."""
    seen = [item for item in items if rng.random() < _found()["seen"].get(item.kind, 1)]
    return [_resized(loosened(item, rng), rng) for item in seen]


def _resized(item: Item, rng: np.random.Generator) -> Item:
    """With its back where it was, and its foot too unless it hangs on a wall."""
    low, high = np.log(_found()["sizes"].get(item.kind, _ANY_SIZE)).reshape(3, 2).T
    along = 0.4 * rng.random() + 0.6 * rng.random(3)  # a wide one tends to be tall as well
    width, depth, height = item.size * np.exp(low + (high - low) * (1.3 * along - 0.15))
    (x, y, z), place = item.center, kinds()[item.kind].place
    if place != "structure":
        x, y = item.point(0, (depth - item.size[1]) / 2)
    if item.kind != "floor" and not (place == "hung" and item.bottom > 0.2):
        z = item.bottom + height / 2
    return replace(item, center=(x, y, z), size=(width, depth, height))
