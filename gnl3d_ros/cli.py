"""The `gnl3d` command. Each command imports what it needs, so `--help` and bad input stay quick."""

import io
import json
import sys
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

if TYPE_CHECKING:
    from gnl3d_ros.scene.result import Target
    from gnl3d_ros.scene.room import Room

app = typer.Typer(
    help="Find the objects that a sentence describes in a map of rooms.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


class Groups(Enum):
    """How many targets a room of a group may have."""

    SINGLE = "single"
    MULTI = "multi"


def _map_option(text: str) -> Any:
    return Option(help=text, rich_help_panel="Reading the map", show_default=False)


Text = Annotated[str, Argument(metavar="TEXT", help="What to find, in English.")]
Model = Annotated[Path | None, Option(help="A model folder, in place of the one that ships.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Rooms = Annotated[list[str] | None, Option(help="Search this room alone. May be repeated.")]
InstanceField = Annotated[str, _map_option("A cloud's field of instance ids.")]
LabelField = Annotated[str, _map_option("A cloud's field of class ids.")]
ColorField = Annotated[str, _map_option("A cloud's field of packed colour.")]
LabelFile = Annotated[Path | None, _map_option("A file with the names of class ids.")]
Ignored = Annotated[list[int] | None, _map_option("An id that marks no object. May be repeated.")]
Clustering = Annotated[float, _map_option("Split classes into objects at gaps of so many metres.")]
Polygons = Annotated[Path | None, _map_option("A YAML file that splits a building into rooms.")]
MapFrame = Annotated[str, _map_option("The frame for a bag's messages, if not 'map'.")]
BagNamespace = Annotated[str, _map_option("Which robot's rooms to read from a bag.")]
_MAP_HELP = "A map: a file or a folder."


@app.command()
def ground(
    context: typer.Context,
    path: Annotated[Path, Argument(metavar="MAP", help=_MAP_HELP)],
    text: Text,
    as_json: Json = False,
    picture: Annotated[Path | None, Option(help="Draw the answer in this image file.")] = None,
    offsets: Annotated[Path | None, Option(help="Draw AsphaltNet's offsets in this file.")] = None,
    room: Rooms = None,
    model: Model = None,
    device: Device = "auto",
    instance_field: InstanceField = "",
    label_field: LabelField = "",
    color_field: ColorField = "",
    label_file: LabelFile = None,
    ignore_instances: Ignored = None,
    cluster_distance: Clustering = 0.0,
    room_polygons: Polygons = None,
    map_frame: MapFrame = "map",
    bag_namespace: BagNamespace = "",
) -> None:
    """Answer one query on a map on disk, without ROS."""
    rooms = _load(path, context)
    from gnl3d_ros.grounder import Grounder

    grounder = Grounder(model=model, device=device)
    for one in rooms:
        grounder.set_room(one)
    result = grounder.ground(text, rooms=room or None)
    if as_json:
        print(json.dumps(_answer(result.targets, result.candidates)))
    else:
        _print_answer(result.targets, result.candidates)
    if picture:
        from gnl3d_ros.viz.picture import draw_answer

        draw_answer(result, text, picture)
    if offsets and result.candidates:
        from gnl3d_ros.viz.offsets import draw_offsets

        draw_offsets(grounder.model, result.rooms[result.candidates[0].room], text, offsets)


@app.command()
def ask(
    text: Text,
    as_json: Json = False,
    room: Rooms = None,
    namespace: Annotated[str, Option(help="The node's namespace.")] = "",
    timeout: Annotated[float, Option(min=0, help="Seconds to wait for the node.")] = 10.0,
) -> None:
    """Ask the running grounding node. This never moves the robot."""
    try:
        from gnl3d_ros.nodes.ask import ask as ask_node
    except ImportError as error:
        raise ValueError(
            f"ask needs ROS 2 and this package's messages: build with colcon, then source the "
            f"workspace ({error})"
        ) from error

    reply = ask_node(text, room or (), namespace, timeout)
    answered = reply.status in ("FOUND", "NOT_FOUND")
    if as_json:
        print(json.dumps(asdict(reply)))
    elif answered:
        _print_answer(reply.targets, reply.candidates)
        if reply.goal:
            print("Stand at x {:.2f}, y {:.2f}, z {:.2f}, yaw {:.2f}".format(*reply.goal))
        if reply.message:
            print(_shown(reply.message))
    if not answered:
        raise ValueError(f"{reply.status}: {reply.message}")


@app.command()
def train(
    config: Annotated[
        str, Argument(metavar="CONFIG", help="A YAML file, or a recipe such as 'finetune'.")
    ],
    out: Annotated[Path, Option(help="The model folder to write, or to resume from.")],
    path: Annotated[Path | None, Option("--map", help="Also train on this map's rooms.")] = None,
    sentences: Annotated[
        list[Path] | None, Option(help="And on this CSV of sentences about it. May be repeated.")
    ] = None,
) -> None:
    """Train a model."""
    from gnl3d_ros.training.run import train as run

    run(config, out, path, sentences or ())


@app.command("eval")
def evaluate(
    context: typer.Context,
    sentences: Annotated[Path, Option(help="A CSV of sentences in ReferIt3D's columns.")],
    path: Annotated[Path, Option("--map", help=_MAP_HELP)],
    no_labels: Annotated[bool, Option("--no-labels", help="Hide the objects' labels.")] = False,
    labels: Annotated[Path | None, Option(help="Show the model this CSV's labels instead.")] = None,
    groups: Annotated[Groups | None, Option(help="Score G-Sr3D-ST or -MT, made of Sr3D.")] = None,
    as_json: Json = False,
    model: Model = None,
    device: Device = "auto",
    instance_field: InstanceField = "",
    label_field: LabelField = "",
    color_field: ColorField = "",
    label_file: LabelFile = None,
    ignore_instances: Ignored = None,
    cluster_distance: Clustering = 0.0,
    room_polygons: Polygons = None,
    map_frame: MapFrame = "map",
    bag_namespace: BagNamespace = "",
) -> None:
    """Score a model on sentences whose targets are known."""
    true = {room.name: room for room in _load(path, context)}
    from gnl3d_ros.data.tracks import relabelled
    from gnl3d_ros.grounder import Grounder
    from gnl3d_ros.training.evaluate import evaluate as score
    from gnl3d_ros.training.evaluate import references_in
    from gnl3d_ros.training.group_scores import evaluate_groups

    references, skipped = references_in(sentences, true)
    true = {said.room: true[said.room] for said in references}
    rooms = list(true.values())
    if no_labels or labels:
        rooms = relabelled(rooms, None if no_labels else labels)
    grounder = Grounder(model=model, device=device)
    if groups:
        seen = {room.name: room for room in rooms}
        scores = evaluate_groups(grounder, true, seen, references, groups.value)
    else:
        scores = score(grounder, rooms, references)
    scores["skipped"] = skipped
    if as_json:
        print(json.dumps(scores))
        return
    rows = [
        (name, str(part["count"]), f"{100 * part['accuracy']:.1f}" if part["count"] else "-")
        for name, part in [("all", scores), *scores["subsets"].items()]
    ]
    _print_table([("subset", "sentences", "accuracy %"), *rows])
    if scores["skipped"]:
        print(f"Skipped {scores['skipped']} sentences about rooms that the map lacks.")


@app.command()
def export(
    out: Annotated[Path, Argument(metavar="OUT", help="The model folder to write.")],
    model: Model = None,
) -> None:
    """Write a model folder that includes the text encoder, for a robot with no network."""
    from gnl3d_ros.models.folder import export_model

    export_model(model, out)
    print(f"Wrote {out}")


def main() -> None:
    """Run the command line. Bad input ends in one line on stderr and exit status 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # any label prints in any locale
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: _tell(f"warning: {message}")
        try:
            app(prog_name="gnl3d")
        except (ValueError, OSError) as error:
            _tell(f"error: {error}")
            sys.exit(1)


def _load(path: Path, context: typer.Context) -> "list[Room]":
    """The map, read with those of the command's options that `MapOptions` has."""
    from gnl3d_ros.io.maps import load_map
    from gnl3d_ros.io.options import MapOptions

    given = context.params.items()
    known = MapOptions.__dataclass_fields__
    return load_map(
        path, MapOptions(**{key: value for key, value in given if value and key in known})
    )


def _answer(targets: "Sequence[Target]", candidates: "Sequence[Target]") -> dict[str, Any]:
    return {"targets": [*map(asdict, targets)], "candidates": [*map(asdict, candidates)]}


def _print_answer(targets: "Sequence[Target]", candidates: "Sequence[Target]") -> None:
    if not targets:
        print("Not found. The best objects, none of which matches:" if candidates else "Not found.")
    rows = [
        (
            one.room,
            str(one.instance_id),
            one.label or "-",
            *(f"{v:.2f}" for v in (one.score, *one.center)),
        )
        for one in targets or candidates
    ]
    if rows:
        _print_table([("room", "id", "label", "score", "x", "y", "z"), *rows])


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    shown = [[_shown(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _tell(message: str) -> None:
    print("gnl3d:", _shown(" ".join(message.splitlines())), file=sys.stderr)


def _shown(text: str) -> str:
    """`text` with its control characters spelt out, so that a name cannot steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


if __name__ == "__main__":
    main()
