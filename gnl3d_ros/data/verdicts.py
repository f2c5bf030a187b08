"""Asking which objects stand in a relation, and rules that choose by any one measure."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gnl3d_ros.data.scenes import Mask, Scene
from gnl3d_ros.scene.geometry import Floats, Ints


@dataclass(frozen=True)
class Question:
    """Which of the `rows` of a scene stand in some relation to the anchors."""

    scene: Scene
    rows: Ints
    anchors: tuple[Ints, ...]
    """The rows that each anchor names. Any of them will do."""
    number: int
    """A count, or a place in an order."""
    paint: str

    def to_anchor(self, matrix: Floats | Mask, absent: float) -> Floats:
        """`matrix` from the rows to the first anchor's, with `absent` from an object to itself."""
        others = self.anchors[0]
        return np.where(self.rows[:, None] == others, absent, matrix[self.rows[:, None], others])


@dataclass(frozen=True)
class Verdict:
    """For each row: it clearly holds, people might disagree, and how near it comes."""

    yes: Mask
    maybe: Mask
    score: Floats


Judge = Callable[[Question], Verdict]


def placed(score: Floats, margin: float, first: int = 0, count: int = 1) -> Verdict:
    """The rows from place `first` on by `score`. Near ties with them are doubtful."""
    yes = np.zeros(len(score), dtype=bool)
    if first + count > len(score):
        return Verdict(yes, yes, -score)
    chosen = np.argsort(-score)[first : first + count]
    yes[chosen] = True
    near = (score < score[chosen[0]] + margin) & (score > score[chosen[-1]] - margin)
    return Verdict(yes, near & ~yes, yes.astype(np.float32))


def extreme(measure: Callable[[Question], Floats], sign: int, margin: float) -> Judge:
    """The row with the greatest or least `measure`, or the one in place `number` from that end."""
    return lambda ask: placed(sign * measure(ask), margin, first=ask.number - 1)


def half(measure: Callable[[Question], Floats], sign: int, margin: float) -> Judge:
    """The rows at one end of `measure`, such as the upper ones. A lone row is at both ends."""

    def judge(ask: Question) -> Verdict:
        score = sign * measure(ask)
        spread, short = np.ptp(score), score.max() - score
        yes = short <= 0.25 * spread
        return Verdict(yes, ~yes & (short < max(0.6 * spread, margin)), score)

    return judge


def below_limit(measure: Callable[[Question], Floats], surely: float, perhaps: float) -> Judge:
    """The rows with the least `measure`, if it is small enough."""

    def judge(ask: Question) -> Verdict:
        value = measure(ask)
        least = value.min()
        yes = (value <= surely) & (value <= max(least + 0.1, surely / 4))
        return Verdict(yes, ~yes & (value < min(perhaps, max(least + 0.25, surely / 2))), -value)

    return judge


def within(measure: Callable[[Scene], Floats], surely: float, perhaps: float) -> Judge:
    """Every row whose own `measure` is small enough."""

    def judge(ask: Question) -> Verdict:
        value = measure(ask.scene)[ask.rows]
        return Verdict(value < surely, (value >= surely) & (value < perhaps), -value)

    return judge


def own(measure: Callable[[Scene], Floats]) -> Callable[[Question], Floats]:
    """A measure of the rows themselves."""
    return lambda ask: measure(ask.scene)[ask.rows]
