"""Traced graphs in the user's cache folder, since tracing takes seconds."""

import hashlib
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import platformdirs

from gnl3d_ros.io.staging import staged
from gnl3d_ros.models.folder import Model

_KEPT = 4  # models
# Read now: after an upgrade the files would no longer be the code that this process traces.
_CODE = b"".join(source.read_bytes() for source in sorted(Path(__file__).parent.glob("*.py")))


def key_of(model: Model, runtime: str) -> str:
    """A name that changes with the code, config and weights, and the `runtime` that checks them."""
    digest = hashlib.sha256(_CODE + f"{runtime}{model.config}{model.text.model.config}".encode())
    words = model.text.model.get_input_embeddings().weight  # large, and looked up outside them
    for part in (model.text, model.listener):
        for tensor in (*part.parameters(), *part.buffers()):
            if tensor is not words:
                digest.update(tensor.detach().contiguous().numpy().data)
    return digest.hexdigest()[:32]


def read(key: str) -> dict[str, bytes] | None:
    """The graphs by name, unless they are missing or damaged."""
    path = _folder() / f"{key}.zip"
    try:
        with zipfile.ZipFile(path) as archive:
            graphs = {name: archive.read(name) for name in archive.namelist()}
    except (OSError, EOFError, zipfile.BadZipFile):
        return None
    with suppress(OSError):
        path.touch()
    return graphs


def write(key: str, graphs: Mapping[str, bytes]) -> None:
    """Keep the graphs if the folder can be written, and drop those that were used longest ago."""
    path = _folder() / f"{key}.zip"
    with suppress(OSError):
        with staged(path) as file, zipfile.ZipFile(file, "w") as archive:
            for name, graph in graphs.items():
                archive.writestr(name, graph)
        for old in sorted(path.parent.glob("*.zip"), key=lambda own: own.stat().st_mtime)[:-_KEPT]:
            old.unlink()


def _folder() -> Path:
    return platformdirs.user_cache_path("gnl3d_ros") / "graphs"
