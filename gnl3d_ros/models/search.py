"""One query over many cached rooms: screen them, reach a consensus, then read the likely ones."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor

from gnl3d_ros.models.cache import Part, RoomIndex
from gnl3d_ros.models.config import Thresholds
from gnl3d_ros.models.decoding import decode, doubting_names
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.text import Words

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
    model: Model, words: Words, index: RoomIndex, thresholds: Thresholds, exact: bool
) -> Findings:
    """What one sentence describes.

    Unless `exact`, hopeless rooms keep their cheap score, and masked objects are left out.
    """
    listener, config = model.listener, model.config.listener
    query = listener.hear(words, index.labels)
    rows = ranked = list(range(len(index.rooms)))
    room_scores: dict[str, float] = {}
    if (relevance := listener.screen(query, index.held, index.summary)) is not None:
        chances = relevance.sigmoid()
        room_scores.update(zip(index.names, chances.tolist(), strict=True))
        rows = ranked = relevance.argsort(descending=True, stable=True).tolist()
        if not exact:  # the likeliest room is always read, so that there are candidates
            rows = rows[: max(int((chances >= _HOPELESS * thresholds.room).sum()), 1)]
    consensus = listener.agree(query, index.voters(ranked[: config.consensus_rooms]))

    parts = index.in_focus(rows, query) if listener.focuses and not exact else index.whole(rows)
    targets, candidates = list[Hit](), list[Hit]()
    for batch in index.batches(parts):
        rooms, names = index.stack(batch), [index.names[part.row] for part in batch]
        scores = doubting_names(listener(query, consensus, rooms), query, rooms, thresholds)
        chances, chosen = decode(scores, thresholds, config.multi_target)
        room_scores.update(zip(names, scores.room.sigmoid().tolist(), strict=True))
        least = chances.flatten().topk(min(CANDIDATES, chances.numel())).values[-1]
        attended = rooms.mask if scores.attended is None else scores.attended
        targets += _hits(names, batch, chances, chosen)
        candidates += _hits(names, batch, chances, (chances >= least) & attended)
    return Findings(sorted(targets), sorted(candidates)[:CANDIDATES], room_scores)


def _hits(names: list[str], batch: list[Part], chances: Tensor, mask: Tensor) -> list[Hit]:
    places = zip(chances[mask].tolist(), mask.nonzero().tolist(), strict=True)
    return [Hit(-score, names[at], int(batch[at].objects[own])) for score, (at, own) in places]
