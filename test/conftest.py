import fcntl
import os
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from motion_restore.ros.environment import enter_node_environment

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# The same numbers on every processor. detect/test_network.py holds the lower precision to these.
os.environ.setdefault("MOTION_RESTORE_PRECISION", "f32")

# Above the domains that people choose, and below those whose ports Linux hands to other programs.
PRIVATE_DOMAINS = range(50, 102)

collect_ignore = [] if find_spec("rclpy") else ["ros"]


def pytest_addoption(parser):
    parser.addoption(
        "--require-tools",
        action="store_true",
        help="fail instead of skipping where ROS, Chromium, npm, check_urdf or root is missing",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Keep a file's fixtures on one worker, and the ROS tests too: two graphs starve each other."""
    for item in items if config.pluginmanager.hasplugin("xdist") else ():
        in_ros = item.path.parent.name == "ros"
        item.add_marker(pytest.mark.xdist_group("ros" if in_ros else item.module.__name__))


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """Keeps the floors and sessions that tests store apart from the user's."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def require(pytestconfig):
    """A function that returns what was found, or stops the test with the reason."""
    stop = pytest.fail if pytestconfig.getoption("require_tools") else pytest.skip
    return lambda found, reason: found or stop(reason)


@pytest.fixture(scope="session")
def data():
    """The folder of public test data, which is kept outside the repository."""
    folder = os.environ.get("MOTION_RESTORE_DATA")
    if not folder:
        pytest.skip("MOTION_RESTORE_DATA does not name the folder of public test data")
    return Path(folder)


@pytest.fixture(scope="session")
def npm(require):
    require(shutil.which("npm"), "npm, which fetches the heavy pose network, is not installed")


@pytest.fixture(scope="session")
def chromium(require):
    """The path of the system's Chromium."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    return require(path, "Chromium is not installed")


@pytest.fixture(scope="session")
def check_urdf(require):
    """The path of urdfdom's checker."""
    return require(shutil.which("check_urdf"), "check_urdf (liburdfdom-tools) is not installed")


@pytest.fixture(scope="session")
def root(require):
    """The right and the tools to make network namespaces."""
    require(os.geteuid() == 0, "network namespaces need root")
    require(shutil.which("ip"), "ip (iproute2) is not installed")


@pytest.fixture(scope="session")
def ros_environment(require):
    """Keeps this process and its children on loopback, in a domain that no other test run has."""
    require(find_spec("rclpy"), "rclpy is not installed")
    locks = Path(tempfile.gettempdir(), "motion-restore-domains")
    for domain in PRIVATE_DOMAINS:
        lock = os.open(f"{locks}-{domain}", os.O_RDONLY | os.O_CREAT, 0o644)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            os.close(lock)
    else:
        pytest.fail("other test runs hold every private ROS domain")
    os.environ["ROS_DOMAIN_ID"] = str(domain)
    enter_node_environment()
    yield dict(os.environ)
    os.close(lock)
