"""What bad input raises, and the limits past which input is refused."""

MAX_QUERY_TOKENS = 128
MAX_POINTS = 20_000_000
MAX_OBJECTS = 2_000
MAX_ROOMS = 10_000


class RoomError(ValueError):
    """A room, or the file or message that holds it, cannot be used."""


class QueryError(ValueError):
    """A query is empty, too long, or asks for a room that the map lacks."""


class NoMapError(ValueError):
    """A query came before any room."""


class ModelError(ValueError):
    """A model folder, its text encoder or the device cannot be used."""
