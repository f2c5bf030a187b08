"""What a generated sentence says, apart from its wording, and which objects it is true of."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gnl3d_ros.data.catalog import PAINTS
from gnl3d_ros.data.nouns import Fit
from gnl3d_ros.data.relations import CHOICES, FILTERS
from gnl3d_ros.data.scenes import Mask, Scene
from gnl3d_ros.data.verdicts import Question, Verdict
from gnl3d_ros.scene.geometry import Ints

VIEWED = ("leftmost", "rightmost", "middle", "own left", "own right")
"""Relations whose anchor only says which way the speaker looks."""

# Colour comes first, since "the red chair next to the door" is the nearest of the red ones.
_ORDER = {name: rank for rank, name in enumerate(dict.fromkeys(["colour", *FILTERS, *CHOICES]))}

_NUMBERS = [f"number {number}" for number in range(2, 7)]
_ROLES = [f"{role} {name}" for role in ("is", "is not", "anchors") for name in _ORDER]
SENSES = {
    name: at
    for at, name in enumerate([*PAINTS, *_ROLES, *_NUMBERS, "anchors a denial", "is second anchor"])
}
"""What a sentence can say of one of its nouns, with the colours first."""


@dataclass(frozen=True)
class Clause:
    """One thing said about an object."""

    relation: str
    anchors: tuple["Mention", ...] = ()
    number: int = 1
    paint: str = ""
    negated: bool = False


@dataclass(frozen=True, eq=False)
class Mention:
    """A noun and what is said about it."""

    noun: str
    clauses: tuple[Clause, ...] = ()
    several: bool = False
    """The speaker had more than one such object in view."""

    def walk(self) -> Iterator["Mention"]:
        """This mention, then each anchor's."""
        yield self
        for clause in self.clauses:
            for anchor in clause.anchors:
                yield from anchor.walk()

    def senses(self, inherited: tuple[str, ...] = ()) -> Iterator[list[int]]:
        """The `SENSES` of each mention, in the order of `walk`."""
        own = list(inherited)
        for clause in self.clauses:
            own += [
                f"{'is not' if clause.negated else 'is'} {clause.relation}",
                clause.paint,
                f"number {clause.number}",
            ]
        yield [SENSES[name] for name in own if name in SENSES]
        for clause in self.clauses:
            role = (
                f"anchors {clause.relation}",
                f"number {clause.number}",
                "anchors a denial" * clause.negated,
            )
            for second, anchor in enumerate(clause.anchors):
                yield from anchor.senses((*role, "is second anchor" * second))


@dataclass(frozen=True)
class Reading:
    """The rows of a scene that a mention comes nearest to describing."""

    rows: Ints
    doubtful: Ints
    """Rows that some people would add."""
    anchors: Ints
    misses: int
    """How many of the noun and its clauses are plainly false of `rows`."""
    unsure: bool
    """Whether any is neither plainly true nor plainly false."""


def named_rows(scene: Scene, noun: str, comparing: bool) -> tuple[Ints, bool]:
    """The rows that `noun` names, and whether it only does so loosely.

    When `comparing`, as in "the larger table", two or more tables leave coffee tables out.
    """
    fit = scene.fit(noun)
    exact = np.flatnonzero(fit == Fit.EXACT)
    if comparing and len(exact) > 1:
        return exact, False
    rows = np.flatnonzero(fit >= Fit.BROAD)
    return (rows, False) if len(rows) else (np.flatnonzero(fit), True)


def judge(scene: Scene, clause: Clause, rows: Ints, anchors: tuple[Ints, ...]) -> Verdict:
    """Which of `rows` the clause is true of."""
    rule = FILTERS.get(clause.relation) or CHOICES[clause.relation]
    verdict = rule(Question(scene, rows, anchors, clause.number, clause.paint))
    if clause.negated:
        return Verdict(~(verdict.yes | verdict.maybe), verdict.maybe, -verdict.score)
    return verdict


def read(scene: Scene, mention: Mention, anchor: bool = False) -> Reading:
    """Apply the noun, then each clause, passing over those that are false of all that is left."""
    comparing = any(clause.relation in CHOICES for clause in mention.clauses)
    pool, loose = named_rows(scene, mention.noun, comparing)
    if anchor and not mention.clauses:
        pool = closest_fit(scene, mention.noun, pool)
    rows, doubtful, used = pool, pool[:0], pool[:0]
    misses, unsure, nearness = int(loose), False, np.zeros(len(scene.kinds))
    for clause in sorted(mention.clauses if len(pool) else (), key=lambda c: _ORDER[c.relation]):
        readings = [read(scene, other, anchor=True) for other in clause.anchors]
        unsure |= any(len(r.rows) and (r.unsure or r.misses) for r in readings)
        anchors = tuple(reading.rows for reading in readings)
        used = np.concatenate([used, *anchors])
        if clause.relation in VIEWED and anchors and not _face_one_way(scene, anchors[0]):
            anchors, unsure = (), True
        if not all(map(len, anchors)):
            # Nothing is on or by a thing that is absent, so a denial of it holds.
            misses += not (clause.negated and clause.relation in FILTERS)
            continue
        if clause.relation in CHOICES and len(rows) == 1 and len(pool) > 1:
            verdict = judge(scene, clause, pool, anchors)
            unsure |= not verdict.yes[pool == rows[0]].all()
            continue
        verdict = judge(scene, clause, rows, anchors)
        if verdict.yes.any():
            doubtful, rows = np.append(doubtful, rows[verdict.maybe]), rows[verdict.yes]
            continue
        nearness[rows] += verdict.score
        if verdict.maybe.any():
            rows, unsure = rows[verdict.maybe], True
        elif len(doubtful):
            unsure = True
        else:
            misses += 1
    if len(rows):
        rows = rows[nearness[rows] >= nearness[rows].max() - 0.02]
    return Reading(rows, doubtful, used, misses, unsure)


def closest_fit(scene: Scene, noun: str, rows: Ints) -> Ints:
    """Those of `rows` that `noun` names best."""
    fit = scene.fit(noun)[rows]
    return rows[fit == fit.max(initial=0)]


def as_mask(scene: Scene, rows: Ints) -> Mask:
    """`rows` as one flag for each object."""
    mask = np.zeros(len(scene.kinds), dtype=bool)
    mask[rows] = True
    return mask


def _face_one_way(scene: Scene, rows: Ints) -> bool:
    return len(rows) > 0 and bool(np.linalg.norm(scene.fronts[rows].mean(axis=0)) > 0.8)
