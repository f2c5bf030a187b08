"""The geometry of relations between objects: near, on, beside, between and in order."""

import numpy as np

from gnl3d_ros.data.scenes import Mask, Scene
from gnl3d_ros.data.verdicts import Judge, Question, Verdict, placed
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.survey import right_of

_GRID = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)], dtype=np.float32) / 3
_SWEEP = np.linspace(0, 1, 24, dtype=np.float32)[:, None]


def gap(ask: Question) -> Floats:
    survey = ask.scene.survey
    apart = np.linalg.norm(survey.centers[ask.rows, None] - survey.centers[ask.anchors[0]], axis=2)
    return (ask.to_anchor(survey.gap, 99) + 0.02 * apart).min(axis=1)


def closest_few(ask: Question) -> Verdict:
    return placed(-gap(ask), 0.15, count=ask.number)


def isolation(ask: Question) -> Floats:
    return (ask.scene.survey.gap[ask.rows[:, None], ask.rows] + 9 * np.eye(len(ask.rows))).min(
        axis=1
    )


def off_centre(ask: Question) -> Floats:
    places = ask.scene.survey.centers[ask.rows, :2]
    return np.linalg.norm(places - places.mean(axis=0), axis=1)


def _view(ask: Question) -> Floats:
    """The way the speaker looks: at the anchor if there is one, else at the rows."""
    if not ask.anchors:
        return ask.scene.survey.view_of(ask.rows)
    return -ask.scene.fronts[ask.anchors[0]].mean(axis=0)


def rightward(ask: Question) -> Floats:
    return ask.scene.survey.centers[ask.rows, :2] @ right_of(_view(ask))


def far_side(ask: Question) -> Floats:
    """How far back the rows are, as seen from the room."""
    view = -ask.scene.survey.front[ask.rows].mean(axis=0)
    return ask.scene.survey.centers[ask.rows, :2] @ view


def middle(ask: Question) -> Verdict:
    across = rightward(ask)
    verdict = placed(-np.abs(across - np.median(across)), 0.15)
    return verdict if len(across) > 2 else Verdict(across > np.inf, across < np.inf, verdict.score)


def stacking(scene: Scene, touching: bool) -> tuple[Mask, Mask]:
    """(N, N): the object surely, and perhaps, is on (`touching`) or else above the other."""
    survey = scene.survey
    lift, cover = survey.bottom[:, None] - survey.top, survey.cover
    higher = survey.bottom[:, None] > survey.bottom + 0.12
    if touching:
        rests = higher & (lift < 0.15) & ((lift > -0.2) | scene.hollow)
        rests &= survey.area[:, None] < 1.5 * survey.area
        return rests & (cover > 0.3), higher & (lift < 0.3) & (cover > 0.1)
    either = np.maximum(cover, cover.T)
    # A box under a desk lies inside the desk's own box.
    tucked = (survey.top[:, None] > survey.top + 0.08) & (cover.T > 0.55) & ~scene.hollow[:, None]
    tucked &= survey.bottom < 0.2
    perhaps = (survey.centers[:, None, 2] > survey.centers[:, 2]) & (either > 0.03)
    perhaps |= (lift > -0.1) & (survey.gap < np.maximum(lift, 0) + 0.08) & higher
    return ((lift > 0.0) & (either > 0.2)) | (
        tucked & (survey.sizes[:, None, 2] < 1.2)
    ), perhaps | tucked


def stacked(touching: bool, upper: bool) -> Judge:
    """On, above, supporting or under at least `number` of the anchors."""

    def judge(ask: Question) -> Verdict:
        surely, perhaps = (
            ask.to_anchor(matrix if upper else matrix.T, 0).sum(axis=1)
            for matrix in stacking(ask.scene, touching)
        )
        yes = surely == ask.number if ask.number > 1 else surely > 0
        maybe = ~yes & (np.maximum(perhaps, surely) >= ask.number)
        return Verdict(yes, maybe, maybe - gap(ask))

    return judge


def surrounded(ask: Question) -> Verdict:
    """With `number` of the anchors at it, as a table with its chairs."""
    gaps = ask.to_anchor(ask.scene.survey.gap, 99)
    near, about = (gaps < 0.35).sum(axis=1), (gaps < 0.7).sum(axis=1)
    yes = (near == ask.number) & (about == ask.number)
    return Verdict(yes, ~yes & (about >= ask.number), -np.abs(near - ask.number))


def side(direction: complex) -> Judge:
    """Off one side of an anchor: 1 is its front, and 1j the right of someone who faces that."""

    def judge(ask: Question) -> Verdict:
        survey, others = ask.scene.survey, ask.anchors[0]
        fronts = ask.scene.fronts[others]
        axis = direction.real * fronts + direction.imag * right_of(-fronts)
        normal = right_of(axis)
        offsets = survey.centers[ask.rows, None, :2] - survey.centers[others, :2]
        along, across = (offsets * axis).sum(axis=2), np.abs((offsets * normal).sum(axis=2))
        reach, span = (
            (np.abs(v) * survey.sizes[others, :2]).sum(axis=1) / 2 for v in (axis, normal)
        )
        astray = np.maximum(across - span - survey.sizes[ask.rows, None, :2].min(axis=2) / 4, 0)
        gaps = ask.to_anchor(survey.gap, 99)
        inside = (along > 0.4 * reach) & (astray < 0.2 + 0.08 * along) & (gaps < 5)
        roughly = (along > 0) & (astray < 0.6 + 0.7 * along) & (gaps < 99)
        score = (inside - astray - 0.3 * gaps - 3 * (along <= 0)).max(axis=1)
        yes = inside.any(axis=1) & (score > score.max() - 0.06)
        return Verdict(yes, ~yes & roughly.any(axis=1) & (score > score.max() - 0.7), score)

    return judge


def along(end: bool) -> Judge:
    """At the `end` of a long anchor, such as a table, or else at its middle."""

    def judge(ask: Question) -> Verdict:
        survey, others = ask.scene.survey, ask.anchors[0]
        offsets = np.abs(survey.centers[ask.rows, None, :2] - survey.centers[others, :2])
        shares = offsets / (survey.sizes[others, :2] / 2 + 0.1)
        lengthwise = survey.sizes[others, 0] > survey.sizes[others, 1]
        length, width = np.where(lengthwise[:, None], shares, shares[..., ::-1]).transpose(2, 0, 1)
        error = np.maximum(1 - length, 0) + np.maximum(width - 0.7, 0) if end else length
        error = (error + np.maximum(ask.to_anchor(survey.gap, 99) - 0.3, 0)).min(axis=1)
        yes = (error < 0.35) & (error < error.min() + 0.12)
        return Verdict(yes, ~yes & (error < 1.2) & (error < error.min() + 0.3), -error)

    return judge


def between(ask: Question) -> Verdict:
    """In the hull of two anchors. With one anchor, between two of its objects."""
    survey, rows = ask.scene.survey, ask.rows
    centers, sizes = survey.centers[:, :2], survey.sizes[:, :2]
    points = centers[rows, None] + _GRID * sizes[rows, None]
    score = np.full(len(rows), -9.0)
    for a in ask.anchors[0][:5]:
        for b in ask.anchors[-1][:5]:
            if a == b:
                continue
            middles = centers[a] + _SWEEP * (centers[b] - centers[a])
            halves = (sizes[a] + _SWEEP * (sizes[b] - sizes[a])) / 2
            outside = (np.abs(points[:, :, None] - middles) - halves).max(axis=3).min(axis=2)
            ends = [a, b]
            level = (survey.bottom[rows] < survey.top[ends].min()) & (
                survey.top[rows] > survey.bottom[ends].max()
            )
            fit = (outside < 0.04).mean(axis=1) - np.maximum(outside[:, 4], 0) - 0.25 * ~level
            fit -= survey.cover[rows[:, None], ends].max(axis=1) + 9 * ((rows == a) | (rows == b))
            score = np.maximum(score, fit)
    yes = score > 0.5
    return Verdict(yes, ~yes & (score > -0.35), score)


def facing_walls(alike: int) -> Judge:
    """On the anchor's wall (1), or across the room from it (-1)."""

    def judge(ask: Question) -> Verdict:
        scene, others = ask.scene, ask.anchors[0]
        offsets = scene.survey.centers[ask.rows, None, :2] - scene.survey.centers[others, :2]
        ahead = (offsets * scene.fronts[others]).sum(axis=2)
        aside = np.abs((offsets * right_of(scene.fronts[others])).sum(axis=2))
        error = np.abs(ahead) if alike > 0 else aside / np.maximum(ahead, 0.1) + (ahead < 0.8)
        error = error + 0.6 * (1 - alike * scene.survey.front[ask.rows] @ scene.fronts[others].T)
        error = np.where(ask.rows[:, None] == others, 9, error).min(axis=1)
        yes = (error < 0.65) & (error < error.min() + 0.15)
        return Verdict(yes, ~yes & (error < 1.5) & (error < error.min() + 0.5), -error)

    return judge
