"""Everything that defines a model. The defaults are the compact listener that ships."""

from dataclasses import field
from typing import Annotated, Any, ClassVar, Literal

from pydantic import (
    ConfigDict,
    Discriminator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    Tag,
)
from pydantic.dataclasses import dataclass

from gnl3d_ros.models.pointnet import PointNetConfig
from gnl3d_ros.models.unet import UNetConfig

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
class LayerSizes:
    """Of a transformer layer."""

    width: PositiveInt = 128
    heads: PositiveInt = 4
    feedforward: PositiveInt = 256

    def __post_init__(self) -> None:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")


@dataclass(frozen=True, config=STRICT)
class Sizes(LayerSizes):
    """What both listeners have."""

    word_layers: NonNegativeInt = 2
    """Trained layers on top of the text encoder. For GNL3D, an addition."""
    label_matching: bool = True
    """Addition: each object reads the words that resemble its label."""


@dataclass(frozen=True, config=STRICT)
class GNL3DConfig(Sizes):
    """Sizes of GNL3D, its ablations, and what the compact model adds to it."""

    name: Literal["gnl3d"] = "gnl3d"
    spatial_layers: PositiveInt = 1
    consensus_layers: PositiveInt = 1
    refinement_layers: PositiveInt = 1
    fusion_layers: PositiveInt = 3
    reduction: PositiveInt = 16
    """The ratio r of the width to the rank of the dynamic weights."""
    multi_target: bool = True
    """Whether a room may hold several targets, or only its best object answers."""

    group: Literal["consensus", "attention", "none"] = "consensus"
    """How rooms meet: as in GNL3D, by global self-attention (GSA), or not at all (3D-VisTA)."""
    branches: Literal["both", "semantic", "contextual"] = "both"
    """The branches of the consensus: SCA, CCA or both."""
    scene_adaptation: bool = True
    """SSCA."""
    attentive_pooling: bool = True
    """LSAP, or else the mean."""
    dynamic_weights: bool = True
    """CAWG, or else the objects attend to the consensus."""
    consensus_rooms: PositiveInt | None = 16
    """How many rooms the consensus reads: the best by `screen`, else any. None reads all."""

    screen: bool = True
    """Addition: a cheap learned score of each room."""
    trait_matching: bool = True
    """Addition: what is said of a noun is multiplied with its objects' boxes and colours."""
    between: bool = True
    """Addition: each object learns how it lies between two anchors."""
    object_evidence: bool = True
    """Addition: the room head also hears from the object that fits best."""
    relative_geometry: bool = True
    """Addition: frame-free features, which every layer weighs after reading the text."""
    focus: bool = True
    """Addition, with `label_matching`: a query attends only to what it may name, and landmarks."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width % self.reduction:
            raise ValueError("width must be a multiple of reduction")
        if not self.label_matching and (self.screen or self.trait_matching or self.between):
            raise ValueError("screen, trait_matching and between need label_matching")


@dataclass(frozen=True, config=STRICT)
class AsphaltConfig(Sizes):
    """Sizes of AsphaltNet, its ablations, and what lets it read labelled boxes."""

    name: Literal["asphaltnet"] = "asphaltnet"
    radii: Annotated[tuple[PositiveFloat | None, ...], Field(min_length=1)] = (None, 2.5, 1.0)
    """For each fusion block, the metres within which objects attend to each other. None is all."""
    top_down: bool = True
    """Off, the radii come in reverse order."""
    bidirectional: bool = True
    """Off, the words do not attend to the objects."""
    views: PositiveInt = 1
    """How many rotations of a room vote on the answer."""
    labels: bool = True
    """Addition: an object is also described by its label and size."""

    multi_target: ClassVar[bool] = False
    relative_geometry: ClassVar[bool] = False
    focus: ClassVar[bool] = False
    consensus_rooms: ClassVar[int | None] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width <= 6:
            raise ValueError("width must be above 6, which the centre and colour take")


def _by_name(default: str, other: str) -> Discriminator:
    def tag(value: Any) -> str:
        name = value.get("name", default) if isinstance(value, dict) else getattr(value, "name", "")
        return f"({name})"

    message = f"must be a table whose name is {default} or {other}"
    return Discriminator(tag, custom_error_type="name", custom_error_message=message)


ListenerConfig = Annotated[
    Annotated[GNL3DConfig, Tag("(gnl3d)")] | Annotated[AsphaltConfig, Tag("(asphaltnet)")],
    _by_name("gnl3d", "asphaltnet"),
]
BackboneConfig = Annotated[
    Annotated[PointNetConfig, Tag("(pointnet)")] | Annotated[UNetConfig, Tag("(unet)")],
    _by_name("pointnet", "unet"),
]


@dataclass(frozen=True, config=STRICT)
class Thresholds:
    """When a room, and an object in such a room, counts as a match."""

    room: Share = 0.21
    object: Share = 0.5
    name: Share = 0.78
    """When a word counts as naming a label. At zero a room's best object need not be named."""


@dataclass(frozen=True, config=STRICT)
class ModelConfig:
    """What a model folder's `config.json` holds."""

    text: TextConfig = field(default_factory=TextConfig)
    points: BackboneConfig = field(default_factory=PointNetConfig)
    listener: ListenerConfig = field(default_factory=GNL3DConfig)
    thresholds: Thresholds = field(default_factory=Thresholds)
    classes: tuple[str, ...] = ()
    """What the point encoder can call an unlabelled object. Training fills this in."""
    corrected: tuple[str, ...] = ()
    """The labels that the corrector doubts and chooses from, if there is one. Likewise."""
    namer: bool = False
    """Whether there is a namer. Likewise."""
