"""Start the grounding node and, if asked, a map publisher and RViz."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from gnl3d_ros.assets import DEMO_HOUSE

CONFIG = Path(get_package_share_directory("gnl3d_ros")) / "config"
TEXTS = {
    "map": "A map on disk to publish.",
    "model": "A model folder, in place of the shipped model.",
    "device": "auto, cpu, cuda or cuda:N.",
    "params_file": "A parameter file for both nodes; see config/grounding.yaml.",
    "namespace": "The namespace of every topic and service, tf and the goal included.",
}
SWITCHES = {
    "demo": "Publish the demo house.",
    "rviz": "Start RViz.",
    "navigate": "Send goals to Nav2 on goal_pose.",
    "use_sim_time": "Follow /clock.",
}


def nodes(context):
    given = context.launch_configurations
    on = {name: given[name].lower() == "true" for name in SWITCHES}
    if on["demo"] and on["navigate"]:
        raise ValueError("demo:=true with navigate:=true would drive the robot by a made-up map")
    if on["demo"] and given["map"]:
        raise ValueError("give demo:=true or map:=PATH, not both")
    params_file = Path(given["params_file"] or CONFIG / "grounding.yaml").expanduser()
    if not params_file.is_file():
        raise ValueError(f"params_file:={params_file} is not a file")
    common = {"namespace": given["namespace"] or None, "output": "screen"}
    clock = {"use_sim_time": True} if on["use_sim_time"] else {}

    def own(executable, **values):
        # Typed, so that a folder called 2024 or on stays text.
        typed = {
            key: ParameterValue(value, value_type=type(value)) for key, value in values.items()
        }
        parameters = [params_file, typed | clock]
        return Node(
            package="gnl3d_ros",
            executable=executable,
            name=executable,
            parameters=parameters,
            **common,
        )

    chosen = {name: given[name] for name in ("model", "device") if given[name]}
    started = [own("grounding_node", navigate=on["navigate"], **chosen)]
    if path := str(DEMO_HOUSE) if on["demo"] else given["map"]:
        started.append(own("map_publisher", map=path))
    if on["rviz"]:
        started.append(
            Node(
                package="rviz2",
                executable="rviz2",
                arguments=["-d", str(CONFIG / "grounding.rviz")],
                parameters=[{"use_sim_time": on["use_sim_time"]}],
                remappings=[("/tf", "tf"), ("/tf_static", "tf_static")],
                **common,
            )
        )
    return started


def generate_launch_description():
    choices = ["true", "false", "True", "False"]
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value="", description=text)
                for name, text in TEXTS.items()
            ),
            *(
                DeclareLaunchArgument(
                    name, default_value="false", description=text, choices=choices
                )
                for name, text in SWITCHES.items()
            ),
            OpaqueFunction(function=nodes),
        ]
    )
