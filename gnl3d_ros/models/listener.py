"""The steps that every listener takes, and the tensors that pass between them."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor, nn

from gnl3d_ros.models.config import Sizes
from gnl3d_ros.models.matching import LabelMatch, WordReading, mix_labels
from gnl3d_ros.models.text import Labels, Words


class Voters(NamedTuple):
    """The objects (R, N, D) that a group's consensus may read, with a mask for each branch."""

    semantic: Tensor
    contextual: Tensor
    semantic_mask: Tensor
    contextual_mask: Tensor

    def by_group(self, groups: int) -> "Voters":
        """Each group's rooms joined into one row."""
        return Voters(*(part.reshape(groups, -1, *part.shape[2:]) for part in self))


@dataclass(frozen=True, eq=False)
class EncodedRooms:
    """All that the listener knows of R rooms before it hears a query."""

    semantic: Tensor
    """(R, N, D): each object alone."""
    contextual: Tensor
    """(R, N, D): each object among the others."""
    place: Tensor
    """(R, N, D): each object's box and colour."""
    pairs: Tensor
    boxes: Tensor
    label: Tensor
    trust: Tensor
    mask: Tensor

    def summary(self) -> Tensor:
        """(R, D): each room's mean object."""
        total = (self.contextual * self.mask[..., None]).sum(dim=1)
        return total / self.mask.sum(dim=1, keepdim=True)


@dataclass(frozen=True, eq=False)
class Query:
    """G sentences, as far as they can be read without the rooms."""

    states: Tensor
    """(G, T, D)."""
    mask: Tensor
    match: Tensor | None
    """(G * L, T, MATCHES): logits for each label of the sentence's group."""
    ends: Tensor | None = None
    """(G, T, 2): how surely each token names either side of a "between". None is not at all."""


class Consensus(NamedTuple):
    """What each of G groups hands to its rooms: S tokens (G, S, D) and their mask."""

    states: Tensor
    mask: Tensor


@dataclass(frozen=True, eq=False)
class Scores:
    """Logits for R rooms, and the states that the extra losses read."""

    room: Tensor
    """(R,): the room holds a target."""
    objects: Tensor
    """(R, N): the object is a target, if its room holds one."""
    states: tuple[Tensor, ...] = ()
    """(R, N, D) after each fusion layer."""
    offsets: tuple[Tensor, ...] = ()
    """(R, N, 3) likewise: from each object to the target, if the listener predicts that itself."""
    words: Tensor | None = None
    """(R, T, D), if the listener's word losses follow the fusion."""
    attended: Tensor | None = None
    """(R, N): the objects that took part; None is all. No other can be a target."""


def for_each_room(of_groups: Tensor, rooms: int) -> Tensor:
    """(G, ...) as (R, ...)."""
    each = rooms // of_groups.shape[0]
    return of_groups[:, None].expand(-1, each, *of_groups.shape[1:]).flatten(0, 1)


class Listener(nn.Module):
    """`scene` runs once for a room. `hear`, `screen`, `agree` and `forward` run for each query.

    Rooms lie in order of their group, K for each of G sentences. A query on a map has G = 1.
    """

    focuses = False
    """Whether `forward` attends only to the objects in focus."""

    def __init__(
        self, config: Sizes, text_width: int, scene: nn.Module, sentence: nn.Module
    ) -> None:
        super().__init__()
        self.scene, self.sentence = scene, sentence
        self.matching = LabelMatch(config, text_width) if config.label_matching else None
        self.reading = WordReading(config) if config.label_matching else None

    def hear(self, words: Words, labels: Labels) -> Query:
        """Read the sentences, and match them with their groups' labels (G, L)."""
        states = self.sentence(words)
        if self.matching is None:
            return Query(states, words.mask, None)
        return Query(states, words.mask, self.matching(states, words, labels).flatten(0, 1))

    def screen(self, query: Query, label: Tensor, summary: Tensor) -> Tensor | None:
        """Cheap room logits (R,), from rooms' labels (R, any) and summaries, if it has any."""
        return None

    def agree(self, query: Query, voters: Voters) -> Consensus | None:
        """What the rooms of each group share, unless each room is read alone."""
        return None

    def forward(self, query: Query, consensus: Consensus | None, rooms: EncodedRooms) -> Scores:
        """Score `rooms`, which need not be the ones that the consensus read."""
        raise NotImplementedError

    def _named(self, query: Query, rooms: EncodedRooms) -> tuple[Tensor, Tensor | None]:
        """Objects that have read the words like their labels, and their affinity to each token."""
        if self.reading is None or query.match is None:
            return rooms.contextual, None
        affinity = mix_labels(query.match.sigmoid(), rooms.label, rooms.trust)
        return rooms.contextual + self.reading(query.states, affinity), affinity
