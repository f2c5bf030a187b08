"""Writing a file that other processes may read, or write too, at any moment."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A file to write, which then takes the place of `path`. Nobody ever reads half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:
        yield (file := Path(scratch) / path.name)
        file.replace(path)
