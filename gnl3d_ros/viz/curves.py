"""A picture of a training run's log."""

import json
from pathlib import Path

from matplotlib.figure import Figure


def draw_curves(log: Path, path: Path) -> None:
    """Plot the losses and validation figures of a JSON-lines `log` into `path`."""
    rows = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
    steps, figure = [row["step"] for row in rows], Figure(figsize=(11, 4), layout="constrained")
    for column, (group, scale) in enumerate((("losses", "log"), ("validation", "linear")), start=1):
        axes = figure.add_subplot(1, 2, column, title=group, xlabel="step", yscale=scale)
        for name in rows[-1][group]:
            axes.plot(steps, [row[group].get(name) for row in rows], ".-", label=name)
        axes.legend()
    figure.savefig(path)
