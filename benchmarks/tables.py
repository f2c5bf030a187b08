"""Write docs/paper-tables.md from tables.yaml and the files in results/."""

import json
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "paper-tables.md"
HEAD = """# The papers' tables

`python benchmarks/tables.py` writes this page. Our rows are compact models on boxes, which is **not
the papers' setting**: [the papers](papers.md) gives the method, and the command that takes each
experiment's name. The papers' own rows are quoted.
"""


def line(cells: list[str], width: int) -> str:
    return "| " + " | ".join(cells + [""] * (width - len(cells))) + " |"


def ours(name: str, table: dict[str, Any]) -> Iterator[list[str]]:
    """The source and the figures of an experiment, for each track."""
    if not (path := HERE / "results" / f"{name}.json").exists():
        yield [f"`{name}`: not run"]
        return
    metrics, paths = json.loads(path.read_bytes())["metrics"], list(table["columns"].values())
    for track, scores in metrics[paths[0][0]].items():
        values = [reduce(lambda own, key: own.get(key, {}), steps[1:], scores) for steps in paths]
        shown = "{:.2f}" if table.get("metres") else "{:.1%}"
        cells = ["" if value == {} else shown.format(value).rstrip("%") for value in values]
        yield [f"`{name}`, {track} labels", *cells]


def page() -> str:
    lines = [HEAD]
    for table in yaml.safe_load((HERE / "tables.yaml").read_bytes()):
        width = len(table["columns"]) + 2
        lines += [f"## {table['title']}\n", line(["Method", "Source", *table["columns"]], width)]
        lines.append("|" + "---|" * width)
        for method, published, *names in table["rows"]:
            rows = [["paper", *map(str, published)]] if published else []
            rows += [row for name in names for row in ours(name, table)]
            lines += [line(["" if at else method, *row], width) for at, row in enumerate(rows)]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
