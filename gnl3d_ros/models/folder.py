"""A model, and the folder that stores it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from gnl3d_ros.assets import DEFAULT_MODEL
from gnl3d_ros.errors import ModelError
from gnl3d_ros.models.asphaltnet import AsphaltNet
from gnl3d_ros.models.config import ModelConfig
from gnl3d_ros.models.gnl3d import GNL3D
from gnl3d_ros.models.inputs import MANY, RoomInput, room_input
from gnl3d_ros.models.listener import Listener
from gnl3d_ros.models.namer import Corrector, Namer
from gnl3d_ros.models.pointnet import PointEncoder
from gnl3d_ros.models.text import TextEncoder, plain_label
from gnl3d_ros.models.unet import SparseUNet
from gnl3d_ros.scene.room import Room

FORMAT_VERSION = 2
CONFIG, WEIGHTS, TEXT_ENCODER = "config.json", "model.safetensors", "text_encoder"


class Model(nn.Module):
    """The two encoders, the listener, and the classifiers that supply or correct labels."""

    def __init__(self, config: ModelConfig, text: TextEncoder) -> None:
        super().__init__()
        self.config, self.text = config, text
        classes, widths = len(config.classes), (text.width, config.points.width)
        self.points: PointEncoder | SparseUNet = (
            SparseUNet(config.points, classes)
            if config.points.name == "unet"
            else PointEncoder(config.points, classes)
        )
        self.points.requires_grad_(False)
        self.listener: Listener = (
            AsphaltNet(config.listener, *widths)
            if config.listener.name == "asphaltnet"
            else GNL3D(config.listener, *widths)
        )
        self.namer = Namer(config.points.width, classes) if config.namer else None
        self.corrector: Corrector | None = None
        if config.corrected:
            self.add_corrector(config.corrected)

    def add_corrector(self, labels: tuple[str, ...]) -> Corrector:
        """Give the model an untrained corrector of these labels."""
        self.config = replace(self.config, corrected=labels)
        self.corrector = Corrector(2 * self.text.width, len(labels))
        return self.corrector

    def room_input(self, room: Room) -> RoomInput:
        """What the listener is told of a room on a map. Training uses neither classifier."""
        if self.namer is None and self.corrector is None:
            return room_input(room, self.config, self.points.describe)
        corrections = self.corrector.name(room, self.text) if self.corrector else None
        return room_input(room, self.config, self._describe, MANY, corrections)

    def _describe(self, room: Room) -> tuple[Tensor, Tensor]:
        features, logits = self.points.describe(room)
        unlabelled = not all(map(plain_label, room.labels))
        if unlabelled and self.namer and isinstance(self.points, PointEncoder):
            logits = self.namer.name(room, self.points)
        return features, logits

    def own(self) -> nn.Module:
        """The parts that the weights file holds."""
        return nn.ModuleDict({name: part for name, part in self.named_children() if name != "text"})


def complaints(error: ValidationError) -> str:
    """What is wrong with a config, on one line."""

    def key(place: Iterable[object]) -> str:  # without the tag that tells which config was meant
        return ".".join(part for part in map(str, place) if not part.startswith("("))

    return "; ".join(f"{key(each['loc'])}: {each['msg']}" for each in error.errors())


def load_model(folder: Path | str | None = None) -> Model:
    """The model in `folder`, or else the shipped one, ready to answer."""
    folder = DEFAULT_MODEL if folder is None else Path(folder).expanduser()
    config = _read_config(folder / CONFIG)
    text = config.text
    if (folder / TEXT_ENCODER).is_dir():
        text = replace(text, name=str(folder / TEXT_ENCODER))
    elif text.trainable:
        raise ModelError(f"{folder} lacks {TEXT_ENCODER}/, which was trained with the model")
    model = Model(config, TextEncoder(text))
    try:
        weights = load_file(folder / WEIGHTS)
        model.own().load_state_dict(weights)
    except (OSError, SafetensorError, RuntimeError) as error:
        raise ModelError(
            f"cannot load {folder / WEIGHTS}: {' '.join(str(error).split())[:300]}"
        ) from error
    if not all(torch.isfinite(tensor).all() for tensor in weights.values()):
        raise ModelError(f"{folder / WEIGHTS} holds weights that are not finite")
    return model.eval()


def save_model(model: Model, folder: Path, with_text_encoder: bool = False) -> None:
    """Write `model` into `folder`. No file there is ever left half written."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        stage = Path(scratch)
        save_file({k: v.contiguous() for k, v in model.own().state_dict().items()}, stage / WEIGHTS)
        stored = {"format_version": FORMAT_VERSION, **asdict(model.config)}
        (stage / CONFIG).write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
        mode = (stage / CONFIG).stat().st_mode  # safetensors would keep its files from other users
        if with_text_encoder or model.config.text.trainable:
            model.text.model.save_pretrained(stage / TEXT_ENCODER)
            model.text.tokenizer.save_pretrained(stage / TEXT_ENCODER)
        for file in sorted(path for path in stage.rglob("*") if path.is_file()):
            file.chmod(mode)
            (target := folder / file.relative_to(stage)).parent.mkdir(exist_ok=True)
            file.replace(target)


def export_model(model: Path | None, out: Path) -> None:
    """Copy a model with its text encoder into the new folder `out`, for a robot with no network."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ModelError(f"{out} already exists and is not an empty folder")
    save_model(load_model(model), out, with_text_encoder=True)


def _read_config(path: Path) -> ModelConfig:
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(
            f"{path.parent} is not a model folder: cannot read {path.name}: {error}"
        ) from error
    version = stored.pop("format_version", None) if isinstance(stored, dict) else None
    if version not in range(1, FORMAT_VERSION + 1):
        raise ModelError(
            f"{path} has format_version {version}; this release reads 1 to {FORMAT_VERSION}"
        )
    try:
        config = TypeAdapter(ModelConfig).validate_python(stored)
    except ValidationError as error:
        raise ModelError(f"{path}: {complaints(error)}") from error
    return _from_version_1(config) if version == 1 else config


def _from_version_1(config: ModelConfig) -> ModelConfig:
    """Such a listener attends to every object, and its room scores take no account of names."""
    if config.listener.name == "gnl3d":
        config = replace(config, listener=replace(config.listener, focus=False))
    return replace(config, thresholds=replace(config.thresholds, name=0))
