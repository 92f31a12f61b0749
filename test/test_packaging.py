import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from packaging.metadata import Metadata
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
SHARED = ("config", "interfaces", "launch", "resource", "rviz", "urdf")
DESCRIPTIONS = ("LICENSE", "package.xml", "pyproject.toml", "setup.cfg", "setup.py")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folder into which a wheel of this checkout was installed."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    for name in ("motion_restore", *SHARED):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in DESCRIPTIONS:
        shutil.copy(ROOT / name, source)
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--quiet"]
    pip = [sys.executable, "-m", "pip", "install", *options]
    subprocess.run([*pip, "--target", target, source], check=True)
    return target


@pytest.fixture(scope="module")
def metadata(installed):
    return Metadata.from_email(next(installed.glob("*.dist-info/METADATA")).read_text())


def files(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in found if "__pycache__" not in path.parts}


@pytest.mark.slow
def test_every_file_is_installed(installed):
    assert files(installed / "motion_restore") == files(ROOT / "motion_restore")
    for name in ("config", "interfaces", "launch", "rviz", "urdf"):
        assert files(installed / "share/motion_restore" / name) == files(ROOT / name)


@pytest.mark.slow
def test_every_node_is_an_executable(installed):
    nodes = {path.stem for path in ROOT.glob("motion_restore/ros/nodes/[!_]*.py")}
    executables = {path.name for path in (installed / "bin").iterdir()}
    assert executables == {"motion-restore", "viewer", *nodes}


@pytest.mark.slow
def test_an_installed_package_finds_its_own_shared_files(installed):
    code = "from motion_restore.ros.graph.share import share_path; print(share_path('urdf'))"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=installed, text=True)
    assert Path(found.strip()) == installed / "share/motion_restore/urdf"


@pytest.mark.slow
def test_pip_and_ros_agree_on_the_version(metadata):
    assert ElementTree.parse(ROOT / "package.xml").findtext("version") == str(metadata.version)


@pytest.mark.slow
def test_every_requirement_has_a_pin_that_meets_it(metadata):
    lines = [
        line for path in ROOT.glob("requirements*.txt") for line in path.read_text().splitlines()
    ]
    pins = [Requirement(line) for line in lines]
    versions = {
        canonicalize_name(pin.name): str(pin.specifier).removeprefix("==")
        for pin in pins
        if not pin.marker or pin.marker.evaluate()
    }
    assert [name for name in versions if "opencv" in name] == ["opencv-python-headless"]
    for needed in metadata.requires_dist:
        assert versions[canonicalize_name(needed.name)] in needed.specifier, needed


def test_run_names_a_missing_python(tmp_path):
    tools, checkout = tmp_path / "tools", tmp_path / "a checkout"
    tools.mkdir()
    checkout.mkdir()
    for name in ("bash", "dirname", "flock", "readlink", "uname"):
        (tools / name).symlink_to(shutil.which(name))
    shutil.copy(ROOT / "run", checkout)
    result = subprocess.run([checkout / "run"], env={"PATH": tools}, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "Python 3.10 to 3.13 is missing" in result.stderr
