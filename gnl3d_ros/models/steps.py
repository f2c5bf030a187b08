"""The three steps of a query that run the model. They hold tensor work alone, to be traced."""

from typing import NamedTuple

from torch import Tensor

from gnl3d_ros.models.cache import Inventory
from gnl3d_ros.models.decoding import doubting_names
from gnl3d_ros.models.focus import spoken_of
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.listener import Consensus, EncodedRooms, Query, Scores, Voters
from gnl3d_ros.models.text import Tokens


class Heard(NamedTuple):
    """One sentence, set against an inventory of R rooms with S objects."""

    query: Query
    chances: Tensor | None
    """(R,): the screen's guess that each room holds a target, if the listener has a screen."""
    focus: Tensor | None
    """(S,): the objects that the listener would attend to. None is all."""


class Steps:
    """Runs the steps in torch, on the model's device."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def hear(self, tokens: Tokens, inventory: Inventory) -> Heard:
        """Read the sentence, and match it with the map's labels."""
        listener = self.model.listener
        query = listener.hear(self.model.text.read(tokens), inventory.labels)
        relevance = listener.screen(query, inventory.held, inventory.summary)
        chances, focus = None if relevance is None else relevance.double().sigmoid(), None
        if listener.focuses:
            named = spoken_of(query, inventory.label[None], inventory.trust[None])[0]
            focus = named | inventory.landmark
        return Heard(query, chances, focus)

    def agree(self, query: Query, voters: Voters) -> Consensus | None:
        """What the likeliest rooms share."""
        return self.model.listener.agree(query, voters)

    def read(self, query: Query, consensus: Consensus | None, rooms: EncodedRooms) -> Scores:
        """Score one batch of rooms."""
        scores = self.model.listener(query, consensus, rooms)
        scores = doubting_names(scores, query, rooms, self.model.config.thresholds)
        attended = rooms.mask if scores.attended is None else scores.attended
        return Scores(scores.room, scores.objects, attended=attended)
