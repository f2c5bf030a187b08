"""Chooses what to say about a room: a target, and clauses that are true of it."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np

from gnl3d_ros.data.catalog import read_yaml
from gnl3d_ros.data.meaning import VIEWED, Clause, Mention, judge, named_rows, read
from gnl3d_ros.data.nouns import UNNAMED
from gnl3d_ros.data.relations import CHOICES
from gnl3d_ros.data.scenes import Mask, Scene
from gnl3d_ros.data.spatial import stacking
from gnl3d_ros.scene.geometry import Floats, Ints

_STACKED = {"on": (True, 0), "supporting": (True, 1), "above": (False, 0), "below": (False, 1)}
# How far from the target, in metres, a relation's anchor tends to be.
_REACH = {
    **dict.fromkeys(("touching", "surrounded", "end of", "middle of"), 0.12),
    **dict.fromkeys(("next to", "between", "between two"), 0.45),
    **dict.fromkeys(("front", "back", "left", "right"), 1.0),
    **dict.fromkeys(("closest", "closest few", "same wall", *VIEWED), 2.0),
    **dict.fromkeys(("farthest", "opposite"), 9.0),
}
_COUNTS = {
    **dict.fromkeys(("closest", "farthest"), (1,) * 22 + (2,)),
    **dict.fromkeys(("leftmost", "rightmost"), (1,) * 10 + (2, 2, 2, 3)),
    "closest few": (2, 2, 3),
    "surrounded": (1, 1, 2, 2, 3, 4, 5, 6),
    "supporting": (1,) * 8 + (2,),
}
_AMONG_PEERS = {*_STACKED, "next to", "between two", "front", "left", "right"}
_DENIABLE = {
    *_STACKED,
    "next to",
    "touching",
    "corner",
    "against wall",
    "on floor",
    "colour",
    "closest",
    "front",
}


@cache
def _relation_weights() -> tuple[list[str], list[float]]:
    relations = read_yaml("relations.yaml")
    return list(relations), np.cumsum([entry["weight"] for entry in relations.values()]).tolist()


class Speaker:
    """Makes up descriptions, all from one stream of random numbers."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def relation(self) -> str:
        """A relation, as often as `relations.yaml` says."""
        names, totals = _relation_weights()
        return self.random.choices(names, cum_weights=totals)[0]

    def describe(self, scene: Scene, relation: str | None, extra: int) -> Mention | None:
        """Something in `scene` by `relation` and up to `extra` more clauses, if any fits."""
        weights = np.where(
            scene.peers > 1, 1 / np.sqrt(scene.peers), 0.015 if relation in CHOICES else 0.15
        )
        weights = weights * np.where(scene.structure, 0.01, scene.kinds != UNNAMED)
        if relation in _STACKED:
            weights = weights * self._stacked(scene, relation).any(axis=1)
        target = self._pick(weights)
        if target is None:
            return None
        mention = Mention(self._noun(scene, target), several=bool(scene.peers[target] > 1))
        if relation is None:
            return mention
        clause = self._clause(scene, relation, target, nest=True)
        if clause is None:
            return None
        mention = replace(mention, clauses=(clause,))
        reading = read(scene, mention)
        pool = named_rows(scene, mention.noun, comparing=True)[0]
        if (
            reading.unsure
            or reading.misses > named_rows(scene, mention.noun, comparing=False)[1]
            or (len(reading.doubtful) and self.random.random() < 0.8)
            or (len(reading.rows) >= len(pool) > 1 and self.random.random() < 0.7)
        ):
            return None
        if relation == "closest few":
            return mention
        extra = max(extra, int(len(reading.rows) > 1 and self.random.random() < 0.5))
        return self._elaborate(
            scene, mention, self.random.choice(reading.rows.tolist()), extra, True
        )

    def mistake(self, scene: Scene, mention: Mention) -> Mention:
        """`mention` with a clause about something that the map lacks, as people often add."""
        noun = self.random.choice(scene.lexicon.kinds).name
        if len(named_rows(scene, noun, comparing=False)[0]):
            return mention
        relation = self.random.choice(
            ["next to", "closest", "supporting", "below", "on", "left", "front"]
        )
        clauses = [*mention.clauses]
        clauses.insert(self.random.randint(0, len(clauses)), Clause(relation, (Mention(noun),)))
        return replace(mention, clauses=tuple(clauses))

    def _elaborate(
        self, scene: Scene, mention: Mention, target: int, extra: int, nest: bool
    ) -> Mention:
        """Add up to `extra` clauses that are true of `target`."""
        wanted = len(mention.clauses) + extra
        for _ in range(5 * extra):
            relation = "colour" if self.random.random() < 0.12 else self.relation()
            said = {"view" if c.relation in VIEWED else c.relation for c in mention.clauses}
            said = said - {"next to"} | {"closest few"}
            if ("view" if relation in VIEWED else relation) in said:
                continue
            clause = self._clause(scene, relation, target, nest and self.random.random() < 0.3)
            if clause is None or (not nest and relation in VIEWED and clause.anchors):
                continue
            rows = read(scene, mention).rows
            if len(rows) == 1:
                rows = named_rows(scene, mention.noun, comparing=True)[0]
            if self._holds(scene, clause, rows, target):
                mention = replace(mention, clauses=(*mention.clauses, clause))
                if len(mention.clauses) == wanted:
                    break
        return mention

    def _holds(self, scene: Scene, clause: Clause, rows: Ints, target: int) -> bool:
        anchors = tuple(read(scene, anchor, anchor=True).rows for anchor in clause.anchors)
        if len(rows) == 1 and clause.relation in CHOICES and self.random.random() < 0.8:
            return False  # true of a lone object, but seldom worth saying
        return target in rows and target in rows[judge(scene, clause, rows, anchors).yes]

    def _clause(self, scene: Scene, relation: str, target: int, nest: bool) -> Clause | None:
        """A clause that has a fair chance of being true of `target`."""
        random = self.random
        clause = Clause(relation, number=random.choice(_COUNTS.get(relation, (1,))))
        if relation in _DENIABLE and clause.number == 1 and random.random() < 0.07:
            clause = replace(clause, negated=True)
            target = random.choice(np.flatnonzero(scene.kinds == scene.kinds[target]).tolist())
        if relation == "colour":
            return replace(clause, paint=paint) if (paint := str(scene.paints[target])) else None
        if relation in ("leftmost", "rightmost", "middle") and random.random() < 0.5:
            return clause
        if relation in _STACKED:
            weights = self._stacked(scene, relation)[target] * 1.0
        elif relation in _REACH:
            weights = np.exp(-scene.survey.gap[target] / _REACH[relation])
        else:
            return clause
        several = relation in ("between two", "surrounded") or (
            clause.number > 1 and relation == "supporting"
        )
        weights = weights * (scene.peers > 1 if several else 1 / scene.peers**1.6)
        weights *= (
            np.sqrt(scene.survey.sizes.max(axis=1)) * (scene.kinds != UNNAMED) * ~scene.structure
        )
        weights *= np.where(
            scene.kinds == scene.kinds[target], 0.25 * (relation in _AMONG_PEERS), 1
        )
        weights[target] = 0
        anchors = []
        for _ in range(2 if relation == "between" else 1):
            if (row := self._pick(weights)) is None:
                return None
            weights[scene.kinds == scene.kinds[row]] = 0
            offsets = scene.survey.centers[:, :2] - scene.survey.centers[target, :2]
            weights = np.sqrt(weights) * (offsets @ offsets[row] < 0)
            anchors.append(self._anchor(scene, row, nest and not several))
        return replace(clause, anchors=tuple(anchors))

    def _anchor(self, scene: Scene, row: int, nest: bool) -> Mention:
        mention = Mention(self._noun(scene, row), several=bool(scene.peers[row] > 1))
        draw = self.random.random()
        if nest and draw < (0.4 if mention.several else 0.03):
            return self._elaborate(scene, replace(mention, several=False), row, 1, nest=False)
        if draw > 0.92 and scene.paints[row]:
            return Mention(mention.noun, (Clause("colour", paint=str(scene.paints[row])),))
        return mention

    def _noun(self, scene: Scene, row: int) -> str:
        kind, draw = scene.lexicon.kind(scene.kinds[row]), self.random.random()
        others = kind.synonyms if draw < 0.15 else kind.looser if draw < 0.33 else ()
        return self.random.choice(others or (kind.name,))

    def _pick(self, weights: Floats) -> int | None:
        totals = weights.cumsum(dtype=np.float64)
        return (
            int(totals.searchsorted(self.random.random() * totals[-1], "right"))
            if totals[-1] > 1e-9
            else None
        )

    @staticmethod
    def _stacked(scene: Scene, relation: str) -> Mask:
        touching, lower = _STACKED[relation]
        matrix = stacking(scene, touching)[0]
        return (matrix.T if lower else matrix) * ~scene.structure
