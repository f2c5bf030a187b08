"""Sentences about real rooms, labelled by plain rules that share no code with the generator."""

import colorsys
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations
from random import Random

import numpy as np
import shapely

from gnl3d_ros import Room

STRUCTURE = {"wall", "floor", "ceiling", "object", "doorframe"}
HUES = {"red": 0, "yellow": 55, "green": 115, "blue": 220}


class Boxes:
    """A room of axis-aligned boxes, by class."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.low, self.high = room.centers - room.sizes / 2, room.centers + room.sizes / 2
        apart = np.maximum(self.low[:, None] - self.high, self.low - self.high[:, None])
        self.gap = np.linalg.norm(apart.clip(min=0), axis=2)
        self.flat_gap = np.linalg.norm(apart[..., :2].clip(min=0), axis=2)
        self.prints = shapely.box(*self.low[:, :2].T, *self.high[:, :2].T)
        shared = shapely.area(shapely.intersection(self.prints[:, None], self.prints))
        self.cover = shared / shapely.area(self.prints).clip(min=1e-6)[:, None]
        self.lift = self.low[:, None, 2] - self.high[:, 2]
        labels, heads = np.array(room.labels), [head(label) for label in room.labels]
        # Beside an "office chair", "the chair" is ambiguous, so such a class is left out.
        self.rows = {
            label: np.flatnonzero(labels == label)
            for label in sorted(set(room.labels) - STRUCTURE)
            if sum(other.endswith(head(label)) for other in heads) == (labels == label).sum()
        }

    def ids(self, rows: np.ndarray) -> set[int]:
        return set(self.room.ids[rows].tolist())


def head(label: str) -> str:
    return label.split()[-1].rstrip("s") if label else ""


def claims(boxes: Boxes) -> Iterator[tuple[str, str, np.ndarray, bool]]:
    """Kind, sentence, the rows that it is plainly true of, and whether it is false of all."""
    for (target, rows), (anchor, others) in permutations(boxes.rows.items(), 2):
        at = np.ix_(rows, others)
        lift, cover, gap, clear = (
            boxes.lift[at],
            boxes.cover[at],
            boxes.gap[at],
            boxes.flat_gap[at] > 0.2,
        )
        on = (np.abs(lift) < 0.15) & (cover > 0.5) & (boxes.low[rows, 2:] > 0.3)
        yield "support", f"the {target} on the {anchor}", rows[on.any(axis=1)], clear.all()
        for word, over in (("above", lift), ("below", boxes.lift.T[at])):
            stacked = (over > 0.06) & (np.maximum(cover, boxes.cover.T[at]) > 0.3)
            yield (
                "above/below",
                f"the {target} {word} the {anchor}",
                rows[stacked.any(axis=1)],
                clear.all(),
            )
        yield (
            "next to",
            f"the {target} next to the {anchor}",
            rows[gap.min(axis=1) < 0.5],
            gap.min() > 1.5,
        )
    lone = {label: rows[0] for label, rows in boxes.rows.items() if len(rows) == 1}
    for (first, a), (second, b) in combinations(lone.items(), 2):
        hull = shapely.convex_hull(shapely.union(boxes.prints[a], boxes.prints[b]))
        inside = shapely.area(shapely.intersection(boxes.prints, hull)) > 0.6 * shapely.area(
            boxes.prints
        )
        inside &= (boxes.cover[:, [a, b]] < 0.1).all(axis=1)
        inside &= ((boxes.lift[:, [a, b]] < 0) & (boxes.lift[[a, b]].T < 0)).all(axis=1)
        outside = shapely.distance(boxes.prints, hull) > 0.5
        for target, rows in boxes.rows.items():
            if target not in (first, second):
                text = f"the {target} between the {first} and the {second}"
                yield "between", text, rows[inside[rows]], outside[rows].all()
    for target, rows in boxes.rows.items():
        hue, saturation, value = np.array(
            [colorsys.rgb_to_hsv(*c / 255) for c in boxes.room.colors[rows]]
        ).T
        yield (
            "colour",
            f"the black {target}",
            rows[(value < 0.2) & (saturation < 0.3)],
            (value > 0.5).all(),
        )
        yield (
            "colour",
            f"the white {target}",
            rows[(value > 0.75) & (saturation < 0.15)],
            (value < 0.35).all(),
        )
        for name, angle in HUES.items():
            off = np.abs((360 * hue - angle + 180) % 360 - 180)
            surely = (
                (off < (30 if angle > 100 else 10))
                & (saturation > (0.3 if angle > 100 else 0.5))
                & (value > 0.25)
            )
            yield (
                "colour",
                f"the {name} {target}",
                rows[surely],
                ((off > 60) | (saturation < 0.08)).all(),
            )


def hard_pairs(
    rooms: list[Room], each: int, random: Random
) -> Iterator[tuple[str, str, Room, set[int], Room]]:
    """Kind, sentence, a room where it holds, its targets, and a room with its classes where not."""
    true, false = defaultdict(list), defaultdict(list)
    for boxes in map(Boxes, rooms):
        for kind, text, rows, denied in claims(boxes):
            if len(rows):
                true[kind, text].append((boxes.room, boxes.ids(rows)))
            elif denied:
                false[kind, text].append(boxes.room)
    for kind in sorted({kind for kind, _ in true}):
        cases = [
            (key, *case) for key in true if key[0] == kind and key in false for case in true[key]
        ]
        for key, room, ids in random.sample(cases, min(each, len(cases))):
            yield *key, room, ids, random.choice(false[key])


def many_targets(
    rooms: list[Room], each: int, random: Random
) -> Iterator[tuple[str, str, Room, set[int]]]:
    """Kind, sentence, room and targets, where there are at least two."""
    cases = defaultdict(list)
    for boxes in map(Boxes, rooms):
        for target, rows in boxes.rows.items():
            if len(rows) < 2 or target.endswith(("s", "x", "ch", "f")):
                continue
            cases["all"].append((f"all the {target}s", boxes.room, boxes.ids(rows)))
            for anchor, others in boxes.rows.items():
                if len(others) > 1:
                    continue
                gaps, cover = boxes.gap[rows, others[0]], boxes.cover[rows, others[0]]
                order = gaps.argsort()
                if len(rows) > 2 and gaps[order[2]] - gaps[order[1]] > 0.2:
                    cases["count"].append(
                        (
                            f"the two {target}s closest to the {anchor}",
                            boxes.room,
                            boxes.ids(rows[order[:2]]),
                        )
                    )
                on = (np.abs(boxes.lift[rows, others[0]]) < 0.15) & (cover > 0.5)
                if on.sum() > 1 and (on | (gaps > 0.2)).all():
                    cases["relation"].append(
                        (f"the {target}s on the {anchor}", boxes.room, boxes.ids(rows[on]))
                    )
    for kind, found in sorted(cases.items()):
        for case in random.sample(found, min(each, len(found))):
            yield kind, *case
