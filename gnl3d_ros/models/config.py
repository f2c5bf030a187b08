"""Everything that defines a model. The defaults are the compact listener that ships."""

from dataclasses import field
from typing import Annotated

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt
from pydantic.dataclasses import dataclass

from gnl3d_ros.models.pointnet import PointNetConfig

STRICT = ConfigDict(extra="forbid")
Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True, config=STRICT)
class TextConfig:
    """The pretrained text encoder."""

    name: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A name on Hugging Face, or a folder."""
    layers: PositiveInt = 3
    """How many of its first layers run."""
    trainable: bool = False


@dataclass(frozen=True, config=STRICT)
class ListenerConfig:
    """Sizes of GNL3D, and what the compact model adds to it."""

    width: PositiveInt = 128
    heads: PositiveInt = 4
    feedforward: PositiveInt = 256
    spatial_layers: PositiveInt = 1
    consensus_layers: PositiveInt = 1
    refinement_layers: PositiveInt = 1
    fusion_layers: PositiveInt = 3
    reduction: PositiveInt = 16
    """The ratio r of the width to the rank of the dynamic weights."""
    multi_target: bool = True
    """Whether a room may hold several targets, or only its best object answers."""

    word_layers: NonNegativeInt = 2
    """Addition: trained layers on top of a frozen text encoder."""
    label_matching: bool = True
    """Addition: each object reads the words that resemble its label."""
    trait_matching: bool = True
    """Addition: what is said of a noun is multiplied with its objects' boxes and colours."""
    object_evidence: bool = True
    """Addition: the room head also hears from the object that fits best."""
    relative_geometry: bool = True
    """Addition: frame-free features, which every layer weighs after reading the text."""
    consensus_rooms: PositiveInt | None = 16
    """Addition: the consensus reads only this many rooms, by a learned score. None reads all."""

    def __post_init__(self) -> None:
        if self.width % self.heads or self.width % self.reduction:
            raise ValueError("width must be a multiple of heads and of reduction")
        if (self.consensus_rooms or self.trait_matching) and not self.label_matching:
            raise ValueError("consensus_rooms and trait_matching need label_matching")


@dataclass(frozen=True, config=STRICT)
class Thresholds:
    """When a room, and an object in such a room, counts as a match."""

    room: Share = 0.5
    object: Share = 0.5


@dataclass(frozen=True, config=STRICT)
class ModelConfig:
    """What a model folder's `config.json` holds."""

    text: TextConfig = field(default_factory=TextConfig)
    points: PointNetConfig = field(default_factory=PointNetConfig)
    listener: ListenerConfig = field(default_factory=ListenerConfig)
    thresholds: Thresholds = field(default_factory=Thresholds)
    classes: tuple[str, ...] = ()
    """What the point encoder can call an unlabelled object. Training fills this in."""
