"""Generated rooms as a segmenter would report them, each with the truth about its objects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.data.catalog import Kind, kinds
from gnl3d_ros.data.layout import Item, furnish
from gnl3d_ros.data.nouns import UNNAMED, Lexicon, catalog_lexicon, novel_noun
from gnl3d_ros.data.scans import scan
from gnl3d_ros.models.text import plain_label
from gnl3d_ros.scene.geometry import Floats, Ints, enclosing_sizes, turn
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.survey import Survey

Mask = NDArray[np.bool_]

_HOLLOW = {"bed", "sofa", "chair", "shelf", "tub", "basin"}  # things lie inside their boxes
_LEGGED = {"chair", "table", "stool"}  # scans miss thin legs


@dataclass(frozen=True, eq=False)
class Scene:
    """A room, whose labels may be wrong or missing, and what its objects really are."""

    room: Room
    survey: Survey
    lexicon: Lexicon
    kinds: Ints
    """(N,): each object's class number."""
    paints: NDArray[np.str_]
    """(N,): each object's colour by name; empty if unknown."""
    fronts: Floats
    """(N, 2): the way each object faces, in the survey's frame."""
    hollow: Mask
    structure: Mask
    """Walls, floor and ceiling."""

    @cached_property
    def peers(self) -> Ints:
        """How many objects are of each object's class."""
        return np.bincount(self.kinds)[self.kinds]

    def fit(self, noun: str) -> NDArray[np.int8]:
        """The `Fit` of `noun` for each object."""
        return self.lexicon.fits(noun)[self.kinds]

    @property
    def coloured(self) -> bool:
        return not np.isnan(self.room.colors[0, 0])


def generate_scene(rng: np.random.Generator, lexicon: Lexicon, scanned: bool = False) -> Scene:
    """One room: of boxes, or of simulated scan points if `scanned`."""
    items = _thinned(furnish(rng), rng)
    angle = int(rng.integers(4)) * np.pi / 2
    if scanned or rng.random() < 0.04:  # boxes along the axes of a frame that ignores the walls
        angle = rng.uniform(0, 2 * np.pi)
    centers = turn(np.array([item.center for item in items]), angle).tolist()
    items = [
        replace(item, center=tuple(center), yaw=item.yaw + angle)
        for item, center in zip(items, centers, strict=True)
    ]
    labels, numbers = _labels(items, rng, rename=not scanned)
    if scanned:
        room = scan("generated", items, rng, wear=rng.uniform(0.3, 1.6))
        missing = rng.random(len(items)) < rng.choice([0.0, 0.25, 1.0], p=[0.3, 0.1, 0.6])
        labels = ["" if gone else label for label, gone in zip(labels, missing, strict=True)]
        room = replace(room, labels=tuple(labels))
    else:
        room = _boxes(items, labels, rng)

    survey = Survey(room)
    yaws = np.array([item.yaw for item in items]) - room.heading
    catalog = [kinds()[item.kind] for item in items]
    fronts = np.stack([np.sin(yaws), -np.cos(yaws)], axis=1)
    # A table or a bag has no front of its own: people take the side that faces the room.
    faceless = [kind.place in ("free", "loose") and kind.shape != "chair" for kind in catalog]
    fronts = np.where(np.array(faceless)[:, None], survey.front, fronts)
    paints = np.array([item.paint for item in items])
    return Scene(room, survey, lexicon, numbers, paints, fronts, *_traits(catalog))


def mapped_scene(room: Room, lexicon: Lexicon) -> Scene:
    """A room of a user's map, taken at its labels' word. Its colours have no names."""
    survey = Survey(room)
    numbers = np.array([lexicon.numbers.get(plain_label(own), UNNAMED) for own in room.labels])
    traits = _traits([lexicon.kind(number) for number in numbers])
    return Scene(room, survey, lexicon, numbers, np.full(len(room), ""), survey.front, *traits)


def _traits(catalog: Sequence[Kind]) -> tuple[Mask, Mask]:
    """Which objects are hollow, and which are structure."""
    hollow = np.array([kind.shape in _HOLLOW for kind in catalog])
    return hollow, np.array([kind.place == "structure" for kind in catalog])


def _thinned(items: list[Item], rng: np.random.Generator) -> list[Item]:
    """Segmenters miss things. Some find no walls, and some only a handful of objects."""
    walls, things = rng.choice(
        [(0.9, 0.96), (0.0, 0.96), (0.2, 0.35), (0.0, 0.14)], p=[0.76, 0.1, 0.08, 0.06]
    )
    kept = [
        item
        for item in items
        if rng.random() < (walls if kinds()[item.kind].place == "structure" else things)
    ]
    return kept or items[-1:]


def _labels(
    items: Sequence[Item], rng: np.random.Generator, rename: bool
) -> tuple[list[str], Ints]:
    """Labels in one segmenter's vocabulary, with its mistakes, and the true class numbers."""
    spelt: dict[str, tuple[str, int]] = {}
    for name in dict.fromkeys(item.kind for item in items):
        kind, draw = kinds()[name], rng.random()
        spelt[name] = name, catalog_lexicon().numbers[name]
        if draw < 0.15 and kind.synonyms:
            spelt[name] = (
                kind.synonyms[rng.integers(len(kind.synonyms))],
                catalog_lexicon().numbers[name],
            )
        elif draw > 0.95 and rename and kind.place != "structure":
            spelt[name] = novel_noun(rng.random), UNNAMED
    labels = [spelt[item.kind][0] for item in items]
    if rng.random() < 0.08:
        pool = labels * 4 + list(kinds()) + [""] * 40
        labels = [pool[rng.integers(len(pool))] if rng.random() < 0.1 else own for own in labels]
    return labels, np.array([spelt[item.kind][1] for item in items])


def _boxes(items: Sequence[Item], labels: list[str], rng: np.random.Generator) -> Room:
    """Boxes along the axes, as loose and as partial as those around a scan's instances."""
    count, mess = len(items), 0.0 if rng.random() < 0.15 else rng.uniform(0.5, 1.3)
    shapes = [kinds()[item.kind].shape for item in items]
    sizes = enclosing_sizes(np.array([i.size for i in items]), np.array([i.yaw for i in items]))
    centers = np.array([item.center for item in items])
    slack = mess * (0.012 + 0.025 * np.minimum(sizes.max(axis=1, keepdims=True), 2))
    slack = slack * np.where(np.isin(shapes, ("window", "door")), 1.6, 1.0)[:, None]
    low, high = (
        centers + sign * (sizes / 2 + slack * rng.normal(0.3, 0.9, (count, 3))) for sign in (-1, 1)
    )
    cut = rng.random((2, count, 3)) < mess * 0.04
    cut[0, :, 2] |= np.isin(shapes, list(_LEGGED)) & (rng.random(count) < mess * 0.22)
    shares = cut * rng.uniform(0.1, 0.5, cut.shape)
    low, high = low + shares[0] * sizes, high - shares[1] * sizes
    colors = None if rng.random() < 0.1 else np.array([item.color for item in items])
    sizes = np.maximum(high - low, 0.02)
    return Room.from_boxes("generated", np.arange(count), (low + high) / 2, sizes, labels, colors)
