"""The models of Debian's `sweethome3d-furniture`, as surfaces."""

import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import javaproperties
import numpy as np
import platformdirs
import trimesh
from safetensors.numpy import load_file, save_file

from gnl3d_ros.data.surface import Surface
from gnl3d_ros.io.staging import staged
from gnl3d_ros.scene.geometry import Floats

FOLDER = Path("/usr/share/sweethome3d/furniture")

_LIBRARIES = {
    "cc0": "BlendSwap-CC-0.sh3f",
    "ccby": "BlendSwap-CC-BY.sh3f",
    "kator": "KatorLegaz.sh3f",
    "reallusion": "Reallusion.sh3f",
    "scopia": "Scopia.sh3f",
}
_CACHE_FORMAT = 2  # rises whenever `Surface.of_triangles` changes
_Y_UP_TO_Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


@dataclass(frozen=True, eq=False)
class Model:
    """One entry of a library's catalogue."""

    library: Path
    member: str
    author: str
    rotation: Floats
    """(3, 3): from the file's axes to z up with the front at -y."""
    checksum: int

    def triangles(self) -> Floats:
        """(T, 3, 3), in the file's own units."""
        with zipfile.ZipFile(self.library) as library, library.open(self.member) as file:
            # The library wants UTF-8, and a few of the comments in these files are not.
            text = trimesh.util.wrap_as_stream(file.read().decode("latin-1"))
        scene = trimesh.load(text, "obj", force="scene", skip_materials=True, process=False)
        parts = [part.triangles for part in scene.geometry.values()]  # type: ignore[attr-defined]
        return np.concatenate(parts) @ self.rotation.T


@cache
def models(folder: Path = FOLDER) -> dict[str, Model]:
    """Every model, by a name such as `scopia/iron_bed`."""
    found = {}
    for prefix, file in _LIBRARIES.items():
        if not (path := folder / file).is_file():
            raise FileNotFoundError(
                f"{path} is missing. Generated scans need Debian's furniture: "
                "sudo apt-get install sweethome3d-furniture"
            )
        with zipfile.ZipFile(path) as library:
            entries = javaproperties.loads(library.read("PluginFurnitureCatalog.properties"))
            for number in (key[3:] for key in entries if key.startswith("id#")):
                member = entries[f"model#{number}"].lstrip("/")
                rotation = entries.get(f"modelRotation#{number}", "1 0 0 0 1 0 0 0 1").split()
                found[f"{prefix}/{entries[f'id#{number}'].split('#')[1]}"] = Model(
                    library=path,
                    member=member,
                    author=entries[f"creator#{number}"],
                    rotation=_Y_UP_TO_Z_UP @ np.array(rotation, dtype=float).reshape(3, 3),
                    checksum=library.getinfo(member).CRC,
                )
    return found


@cache
def furniture_surface(name: str) -> Surface:
    """The surface of the model `name`, sampled once and then read from the user's cache folder."""
    model = models()[name]
    folder = platformdirs.user_cache_path("gnl3d_ros") / f"furniture-{_CACHE_FORMAT}"
    path = folder / f"{name.replace('/', '-')}-{model.checksum:08x}.safetensors"
    if not path.exists():
        surface = Surface.of_triangles(model.triangles(), seed=0)
        with staged(path) as file:
            save_file(vars(surface), file)
    return Surface(**load_file(path))
