"""Rooms and point features kept on disk, so that a later run need not compute them again."""

import hashlib
from pathlib import Path

from safetensors.torch import load_file, save, save_file
from torch import Tensor

from gnl3d_ros.io.maps import load_map
from gnl3d_ros.io.saved import FILE_NAME, save_map
from gnl3d_ros.io.staging import staged
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.inputs import Backbone
from gnl3d_ros.scene.room import Room


def prepared_rooms(source: str, cache: str | None) -> list[Room]:
    """The map at `source`, read again only if one of its files has changed."""
    path = Path(source).expanduser().resolve()
    if cache is None or not path.exists():
        return load_map(source)
    kept = Path(cache).expanduser().resolve()
    if kept.is_relative_to(path):
        raise ValueError(f"own.cache must lie outside the map {source}")
    files = sorted(path.rglob("*") if path.is_dir() else path.parent.glob("*"))
    stamps = [
        (file, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()
    ]
    folder = kept / hashlib.sha256(repr((path, stamps)).encode()).hexdigest()
    if not (folder / FILE_NAME).exists():
        save_map(load_map(path), folder)
    return load_map(folder)


def prepared_backbone(model: Model, cache: str | None) -> Backbone:
    """The model's point encoder, run once for each cloud and set of weights."""
    if cache is None:
        return model.points.describe
    weights = save({name: part.contiguous() for name, part in model.points.state_dict().items()})
    key = hashlib.sha256(weights + repr(model.config.points).encode()).hexdigest()
    (folder := Path(cache).expanduser() / key).mkdir(parents=True, exist_ok=True)

    def describe(room: Room) -> tuple[Tensor, Tensor]:
        digest = hashlib.sha256(repr((room.heading, room.floor)).encode())
        for array in vars(room.cloud).values():
            digest.update(b"" if array is None else array.tobytes())
        if not (path := folder / f"{digest.hexdigest()}.safetensors").exists():
            features, logits = model.points.describe(room)
            with staged(path) as file:
                save_file({"features": features, "logits": logits}, file)
        stored = load_file(path)
        return stored["features"], stored["logits"]

    return describe
