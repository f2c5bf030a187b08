"""Everything that defines a training run. The defaults make the model that ships."""

from dataclasses import field
from pathlib import Path
from typing import Annotated, Any, Literal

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

from gnl3d_ros.data.own import OwnConfig
from gnl3d_ros.io.text import naming, read_yaml
from gnl3d_ros.models.config import STRICT, ModelConfig, Share
from gnl3d_ros.models.folder import complaints
from gnl3d_ros.models.losses import LossWeights
from gnl3d_ros.training.points import PointTraining

RECIPES = Path(__file__).parent / "recipes"


@dataclass(frozen=True, config=STRICT)
class AugmentConfig:
    """Random changes to each sample. `relative_geometry` needs no rotations and no shift."""

    rotations: PositiveInt = 1
    """How many evenly spaced turns about z there are to choose from."""
    shift: NonNegativeFloat = 0.0
    """The deviation of a shift, in metres."""
    crop: PositiveFloat | None = None
    """The side of a square about the target. Outside it, only what the sentence names stays."""
    mask_noun: Share = 0.0
    """The chance that the target's noun is masked."""
    synonyms: Share = 0.0
    """The chance that a class's name is swapped for a synonym."""


@dataclass(frozen=True, config=STRICT)
class DataConfig:
    """The generated rooms, and how they are put into batches."""

    rooms: NonNegativeInt = 16_000
    scanned: Share = 0.25
    """The share of rooms that come as simulated scans. The others come as boxes."""
    validation_rooms: NonNegativeInt = 600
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
    one_room: bool = False
    """A batch holds the `own` sentences about a single room, as in AsphaltNet."""
    augment: AugmentConfig = field(default_factory=AugmentConfig)

    def __post_init__(self) -> None:
        if not (self.group_sizes and self.room_sizes) or max(self.group_sizes) > self.batch_rooms:
            raise ValueError("give group_sizes, none over batch_rooms, and room_sizes")
        if self.one_room and set(self.group_sizes) != {1}:
            raise ValueError("one_room needs a group size of 1, and no other")


@dataclass(frozen=True, config=STRICT)
class CurriculumConfig:
    """How negative rooms are let into the contextual consensus (section 3.3)."""

    pacing: Literal["linear", "exponential", "logarithmic", "none"] = "linear"
    branches: Literal["contextual", "both"] = "contextual"
    """Which branches of the consensus it hides rooms from."""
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
    steps: PositiveInt = 7400
    focus_steps: NonNegativeInt = 1000
    """A new listener's `focus` is on only in this many last steps, and in a quarter at most.

    Where that comes to no step, it is on throughout.
    """
    checkpoint_steps: PositiveInt = 400
    """Validate and save this often."""
    mixed_precision: Literal["no", "bf16"] = "bf16"
    """Hardware without bf16 instructions trains in fp32 either way."""
    start_from: str | None = None
    """A model folder to begin with, or `default` for the shipped one. It replaces `model`."""
    model: ModelConfig = field(default_factory=ModelConfig)
    data: DataConfig = field(default_factory=DataConfig)
    own: OwnConfig = field(default_factory=OwnConfig)
    points: PointTraining | None = field(default_factory=PointTraining)
    """None leaves the point encoder untrained, for a model that will only read boxes."""
    optimizer: OptimizerConfig = field(default_factory=OptimizerConfig)
    curriculum: CurriculumConfig = field(default_factory=CurriculumConfig)
    losses: LossWeights = field(default_factory=LossWeights)

    @property
    def first_cycle(self) -> int:
        """The steps before the focus begins, with a second cycle of the learning rate."""
        listener = self.model.listener
        late = listener.focus and listener.label_matching and self.start_from is None
        return self.steps - min(self.focus_steps, self.steps // 4) * late


def read_config(source: str) -> RunConfig:
    """The built-in recipe of this name, or else the YAML file at this path."""
    path = _recipe_file(source)
    with naming(path):
        return checked_config(_with_nulls(read_yaml(path)) or {})


def checked_config(values: Any) -> RunConfig:
    """The config of these keys. `extends` names a built-in recipe whose values they change."""
    try:
        return TypeAdapter(RunConfig).validate_python(_extended(values))
    except ValidationError as error:
        raise ValueError(complaints(error)) from error


def overlaid(base: Any, changes: Any) -> Any:
    """`base` with `changes`, table by table. A table of sizes is replaced whole."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {
        key: own if str(key).endswith("_sizes") else overlaid(base.get(key), own)
        for key, own in changes.items()
    }


def _extended(values: Any) -> Any:
    if not isinstance(values, dict) or "extends" not in values:
        return values
    changes = dict(values)
    base = read_yaml(_recipe_file(str(changes.pop("extends")), built_in=True))
    return overlaid(_extended(_with_nulls(base) or {}), changes)


def _recipe_file(source: str, built_in: bool = False) -> Path:
    recipes = {path.stem: path for path in RECIPES.glob("*.yaml")}
    if source not in recipes and (built_in or not Path(source).exists()):
        what = "is not" if built_in else "is no file, nor"
        raise ValueError(f"{source} {what} one of the recipes {', '.join(sorted(recipes))}")
    return recipes.get(source, Path(source))


def _with_nulls(value: object) -> object:
    """`read_yaml` leaves every scalar as text, and pydantic converts all but a null."""
    if isinstance(value, dict):
        return {key: _with_nulls(own) for key, own in value.items()}
    if isinstance(value, list):
        return list(map(_with_nulls, value))
    return None if value in ("null", "~", "") else value
