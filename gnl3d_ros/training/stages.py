"""What a run trains before its listener: the point encoder, the namer and the corrector."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from accelerate import Accelerator
from safetensors.torch import load_file, save_file
from torch import nn

from gnl3d_ros.data.catalog import kinds
from gnl3d_ros.data.own import OwnData
from gnl3d_ros.models.folder import Model, load_model
from gnl3d_ros.models.pointnet import PointEncoder
from gnl3d_ros.models.text import TextEncoder, plain_label
from gnl3d_ros.scene.room import Room
from gnl3d_ros.training.config import RunConfig
from gnl3d_ros.training.naming import train_corrector, train_namer
from gnl3d_ros.training.points import train_point_encoder

Stage = Callable[[str, nn.Module, Callable[[], float | None]], None]


def first_model(
    config: RunConfig, own: OwnData | None, out: Path, accelerator: Accelerator
) -> Model:
    """The model with which the listener's training starts. Each stage is kept in `out`."""

    def stage(name: str, part: nn.Module, fit: Callable[[], float | None]) -> None:
        stored = out / f"{name}.safetensors"
        with accelerator.main_process_first():
            if not stored.exists():
                part.requires_grad_(True)
                if (accuracy := fit()) is not None:
                    accelerator.print(f"{name}: {accuracy:.1%} right on held-out scans")
                save_file(part.state_dict(), unfinished := stored.with_suffix(".partial"))
                unfinished.replace(stored)
            part.requires_grad_(False).load_state_dict(load_file(stored))

    rooms = [scene.room for scene in own.scenes[: own.plain]] if own else []
    if config.start_from is None:
        # Without generated rooms, the point encoder learns the map's classes from its clouds.
        clouds = [room for room in rooms if room.cloud and not config.data.rooms]
        model = _new_model(config, clouds, stage, str(accelerator.device))
    else:
        model = load_model(None if config.start_from == "default" else config.start_from)
    if own and config.own.corrector:
        pairs = list(zip(rooms, own.others, strict=False))
        corrector = model.add_corrector(_classes(room for pair in pairs for room in pair))
        fit = partial(train_corrector, corrector, model, pairs, config.seed, accelerator.device)
        stage("corrector", corrector, fit)
    return model


def _new_model(config: RunConfig, clouds: list[Room], stage: Stage, device: str) -> Model:
    settings, classes = config.points, _classes(clouds) or tuple(kinds())
    names = bool(settings and settings.namer and config.model.points.name == "pointnet")
    filled = replace(config.model, classes=classes, namer=names and not clouds, corrected=())
    model = Model(filled, TextEncoder(filled.text))
    if settings is not None:
        encoder, shared = model.points, (classes, settings, config.seed, device)
        stage("point_encoder", encoder, partial(train_point_encoder, encoder, *shared, clouds))
        if model.namer and isinstance(encoder, PointEncoder):
            stage("namer", model.namer, partial(train_namer, model.namer, encoder, *shared))
    return model


def _classes(rooms: Iterable[Room]) -> tuple[str, ...]:
    return tuple(sorted({plain_label(label) for room in rooms for label in room.labels} - {""}))
