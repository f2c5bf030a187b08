"""Everything that defines a training run. The defaults make the model that ships."""

from dataclasses import field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
)
from pydantic.dataclasses import dataclass

from gnl3d_ros.io.text import naming, read_yaml
from gnl3d_ros.models.config import STRICT, ModelConfig, Share
from gnl3d_ros.models.folder import complaints
from gnl3d_ros.models.losses import LossWeights
from gnl3d_ros.training.points import PointTraining

RECIPES = Path(__file__).parent / "recipes"


@dataclass(frozen=True, config=STRICT)
class DataConfig:
    """The generated rooms, and how they are put into batches."""

    rooms: PositiveInt = 16_000
    scanned: Share = 0.2
    """The share of rooms that come as simulated scans. The others come as boxes."""
    map: str | None = None
    """A user's map, whose rooms join the generated ones."""
    sentences: str | None = None
    """Sentences about that map, in ReferIt3D's columns."""
    spoken: Share = 0.6
    """Their share of the batches with one room to a sentence."""
    validation_rooms: PositiveInt = 600
    validation_batches: PositiveInt = 12
    batch_rooms: PositiveInt = 64
    batches_per_step: PositiveInt = 2
    """Processes share these, so their number does not change the result."""
    group_sizes: dict[PositiveInt, PositiveFloat] = field(
        default_factory=lambda: {1: 22, 2: 42, 4: 28, 8: 6, 32: 2}
    )
    """How often a batch has each number of rooms to a sentence."""
    room_sizes: dict[PositiveInt, PositiveFloat] = field(
        default_factory=lambda: {12: 58, 20: 31, 40: 11}
    )
    """How often a batch's rooms are cut to each number of objects. Evaluation cuts nothing."""

    def __post_init__(self) -> None:
        if not (self.group_sizes and self.room_sizes) or max(self.group_sizes) > self.batch_rooms:
            raise ValueError("give group_sizes, none over batch_rooms, and room_sizes")
        if self.sentences and not (self.map and 1 in self.group_sizes):
            raise ValueError("sentences need their map, and a group size of 1")


@dataclass(frozen=True, config=STRICT)
class CurriculumConfig:
    """How negative rooms are let into the contextual consensus (section 3.3)."""

    pacing: Literal["linear", "exponential", "logarithmic", "none"] = "linear"
    stages: PositiveInt = 8
    share: Annotated[Share, Field(gt=0)] = 0.15
    """The share of the run after which every room is visible."""


@dataclass(frozen=True, config=STRICT)
class OptimizerConfig:
    """The learning rate warms up, then falls to zero."""

    name: Literal["muon", "adamw"] = "muon"
    """Muon trains the listener's inner matrices, and leaves the rest to AdamW."""
    learning_rate: PositiveFloat = 2.5e-3
    weight_decay: NonNegativeFloat = 0.05
    warmup: NonNegativeInt = 100
    decay: Literal["linear", "cosine"] = "linear"


@dataclass(frozen=True, config=STRICT)
class RunConfig:
    """What a YAML file given to `gnl3d train` holds."""

    seed: NonNegativeInt = 0
    steps: PositiveInt = 8400
    checkpoint_steps: PositiveInt = 400
    """Validate and save this often."""
    mixed_precision: Literal["no", "bf16"] = "bf16"
    start_from: str | None = None
    """A model folder to begin with, or `default` for the shipped one. It replaces `model`."""
    model: ModelConfig = field(default_factory=ModelConfig)
    data: DataConfig = field(default_factory=DataConfig)
    points: PointTraining = field(default_factory=PointTraining)
    optimizer: OptimizerConfig = field(default_factory=OptimizerConfig)
    curriculum: CurriculumConfig = field(default_factory=CurriculumConfig)
    losses: LossWeights = field(default_factory=LossWeights)


def read_config(source: str) -> RunConfig:
    """The built-in recipe of this name, or else the YAML file at this path."""
    recipes = {path.stem: path for path in RECIPES.glob("*.yaml")}
    path = recipes.get(source, Path(source))
    if not path.exists():
        raise ValueError(
            f"{source} is no file, nor one of the recipes {', '.join(sorted(recipes))}"
        )
    with naming(path):
        try:
            return TypeAdapter(RunConfig).validate_python(_with_nulls(read_yaml(path)) or {})
        except ValidationError as error:
            raise ValueError(complaints(error)) from error


def _with_nulls(value: object) -> object:
    """`read_yaml` leaves every scalar as text, and pydantic converts all but a null."""
    if isinstance(value, dict):
        return {key: _with_nulls(own) for key, own in value.items()}
    return None if value in ("null", "~", "") else value
