"""The parameter file and the manual say what the nodes do."""

import re
from pathlib import Path

import yaml

from gnl3d_ros.nodes.harness import wait_for
from gnl3d_ros.nodes.settings import GroundingSettings

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/ros.md").read_text()


def test_the_parameter_file_shows_every_parameter_at_its_default():
    text = (ROOT / "config/grounding.yaml").read_text()
    values = yaml.safe_load(text)["/**"]["ros__parameters"]
    examples = re.findall(r"^    # (\w+): ", text, re.MULTILINE)

    assert GroundingSettings(**values) == GroundingSettings()
    assert {*values, *examples, "navigate"} == {*GroundingSettings.model_fields}


def test_the_manual_lists_every_parameter():
    assert [name for name in GroundingSettings.model_fields if f"| `{name}` |" not in MANUAL] == []


def test_the_manual_lists_every_topic_and_service_of_the_node(probe):
    node = probe.node
    listings = (
        node.get_publisher_names_and_types_by_node,
        node.get_subscriber_names_and_types_by_node,
        node.get_service_names_and_types_by_node,
    )
    wait_for(lambda: ("grounding_node", "/") in node.get_node_names_and_namespaces(), "the node")
    names = {name for listing in listings for name, _ in listing("grounding_node", "/")}
    stock_or_per_room = re.compile(r"/(rosout|parameter_events|grounding_node/.*|rooms/.*)")

    assert "/grounding/ground" in names
    assert [n for n in names if not stock_or_per_room.fullmatch(n) and f"`{n}`" not in MANUAL] == []
