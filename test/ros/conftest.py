import pytest

from motion_restore.ros.environment import enter_node_environment

# Test modules import tf2_msgs while they are collected, which is before any fixture runs.
enter_node_environment()


@pytest.fixture(scope="package", autouse=True)
def _private_domain(ros_environment):
    """No test in this folder can forget `ros_environment`."""
