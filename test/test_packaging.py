"""What pip installs works outside the checkout, and asks for nothing that a Jetson lacks."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """A wheel built from the source archive, as an index would hold it."""
    folder = tmp_path_factory.mktemp("packaging")
    generated = shutil.ignore_patterns(".*", "*.egg-info", "build", "install", "log", "runs")
    source = shutil.copytree(ROOT, folder / "source", ignore=generated)
    python("-m", "build", "--no-isolation", "--outdir", folder, source)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def requirements(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        metadata = message_from_bytes(archive.read(name))
    return [Requirement(line) for line in metadata.get_all("Requires-Dist")]


def test_the_wheel_is_pure_python_and_holds_every_file_of_the_package(wheel):
    files = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "gnl3d_ros").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert wheel.name.endswith("-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == files


def test_the_installed_command_answers_on_the_demo_house_outside_the_checkout(wheel, tmp_path):
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path / "site", wheel)
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    house = python("-c", "from gnl3d_ros.assets import DEMO_HOUSE as h; print(h)", **elsewhere)
    command = [tmp_path / "site/bin/gnl3d", "ground", house.strip(), "the bed", "--json"]

    assert Path(house.strip()).is_relative_to(tmp_path)
    assert json.loads(python(*command, **elsewhere))["targets"][0]["label"] == "bed"


def test_the_metadata_has_only_lower_bounds_and_no_ros(requirements):
    by_name = {each.name: each.specifier for each in requirements}
    assert {clause.operator for each in requirements for clause in each.specifier} == {">="}
    assert "1.26.4" in by_name["numpy"]
    assert "2.3.0" in by_name["torch"]
    assert not [name for name in by_name if name.startswith(("ros-", "rclpy", "open3d"))]


@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12"])
def test_the_scripts_pin_each_requirement_within_its_bound(requirements, version):
    lines = (ROOT / "scripts/requirements.txt").read_text().splitlines()
    pins = {
        canonicalize_name(pin.name): next(iter(pin.specifier)).version
        for pin in (Requirement(line) for line in lines if line[:1].isalpha())
        if not pin.marker or pin.marker.evaluate({"python_version": version})
    }
    for each in requirements:
        assert pins[canonicalize_name(each.name)] in each.specifier


def test_the_messages_import_from_any_folder_without_torch(tmp_path):
    pytest.importorskip("gnl3d_ros.msg", reason="the messages are not built: run scripts/test")
    code = "import sys, gnl3d_ros.msg, gnl3d_ros.srv; print('torch' in sys.modules)"
    assert python("-c", code, cwd=tmp_path).strip() == "False"
