"""One query over many cached rooms: screen them, reach a consensus, then read the likely ones."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor

from gnl3d_ros.models.cache import Part, RoomIndex
from gnl3d_ros.models.config import Thresholds
from gnl3d_ros.models.decoding import decode
from gnl3d_ros.models.listener import Scores
from gnl3d_ros.models.steps import Steps
from gnl3d_ros.models.text import Tokens

CANDIDATES = 5
_HOPELESS = 0.2  # a room whose cheap score is under this share of the threshold is not read


class Hit(NamedTuple):
    """One object. Hits sort best first."""

    doubt: float
    """The score, negated."""
    room: str
    row: int


@dataclass(frozen=True)
class Findings:
    """Targets and candidates, best first, and each room's chance of holding a target."""

    targets: list[Hit]
    candidates: list[Hit]
    room_scores: dict[str, float]


def search(
    steps: Steps,
    tokens: Tokens,
    index: RoomIndex,
    thresholds: Thresholds,
    exact: bool,
    threads: int,
) -> Findings:
    """What one sentence describes.

    Unless `exact`, hopeless rooms keep their cheap score, and masked objects are left out.
    Batches of rooms are shared among `threads`.
    """
    config = steps.model.config.listener
    query, screened, focus = steps.hear(tokens, index.inventory)
    if query.ends is not None and not query.ends.any():
        query = replace(query, ends=None)
    rows = ranked = list(range(len(index.rooms)))
    room_scores: dict[str, float] = {}
    if screened is not None:
        cheap = screened.tolist()
        room_scores.update(zip(index.names, cheap, strict=True))
        rows = ranked = sorted(rows, key=cheap.__getitem__, reverse=True)
        if not exact:  # the likeliest room is always read, so that there are candidates
            rows = [row for row in rows if cheap[row] >= _HOPELESS * thresholds.room] or rows[:1]
    consensus = steps.agree(query, index.voters(ranked[: config.consensus_rooms]))

    @torch.inference_mode()
    def read(batch: list[Part]) -> Findings:
        scores = steps.read(query, consensus, index.stack(batch))
        names = [index.names[part.row] for part in batch]
        return _findings(names, batch, scores, *decode(scores, thresholds, config.multi_target))

    parts = index.whole(rows) if exact or focus is None else index.only(rows, focus)
    targets, candidates = list[Hit](), list[Hit]()
    for found in _each(read, list(index.batches(parts)), threads):
        targets += found.targets
        candidates += found.candidates
        room_scores |= found.room_scores
    return Findings(sorted(targets), sorted(candidates)[:CANDIDATES], room_scores)


def _each(
    read: Callable[[list[Part]], Findings], batches: list[list[Part]], threads: int
) -> Iterable[Findings]:
    if min(threads, len(batches)) == 1:
        return map(read, batches)
    with ThreadPoolExecutor(threads) as pool:
        return pool.map(read, batches)


def _findings(
    names: list[str], batch: list[Part], scores: Scores, chances: Tensor, chosen: Tensor
) -> Findings:
    """What one batch holds, with at least its own best candidates."""

    def hits(mask: Tensor) -> list[Hit]:
        places = zip(chances[mask].tolist(), mask.nonzero().tolist(), strict=True)
        return [Hit(-score, names[at], int(batch[at].objects[own])) for score, (at, own) in places]

    assert scores.attended is not None
    least = chances.flatten().topk(min(CANDIDATES, chances.numel())).values[-1]
    room_scores = dict(zip(names, scores.room.sigmoid().tolist(), strict=True))
    return Findings(hits(chosen), hits((chances >= least) & scores.attended), room_scores)
