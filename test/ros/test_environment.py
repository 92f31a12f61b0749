import os
import subprocess
import sys
import time
from pathlib import Path

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from motion_restore.ros.environment import node_environment

PROFILE = "FASTDDS_DEFAULT_PROFILES_FILE"

# Prints the local address of each of its sockets that has a port.
LIST_SOCKETS = """
import os, socket, stat, rclpy
rclpy.init()
node = rclpy.create_node("listener")
for handle in map(int, os.listdir("/proc/self/fd")):
    if os.path.exists(f"/proc/self/fd/{handle}") and stat.S_ISSOCK(os.fstat(handle).st_mode):
        own = socket.socket(fileno=os.dup(handle))
        if own.family != socket.AF_UNIX and own.getsockname()[1]:
            print(own.getsockname()[0])
"""

SEND_IMAGES = """
import array, sys, rclpy
from sensor_msgs.msg import Image
rclpy.init()
publisher = rclpy.create_node("sender").create_publisher(Image, "large", 1)
image = Image(data=array.array("B", bytes(1280 * 720 * 3)))
for line in sys.stdin:
    image.height = int(line)
    publisher.publish(image)
"""

TYPE_HASH = """
import rclpy
from tf2_msgs.msg import TFMessage
rclpy.init()
node = rclpy.create_node("broadcaster")
node.create_publisher(TFMessage, "/own_tf", 1)
print(node.get_publishers_info_by_topic("/own_tf")[0].topic_type_hash)
"""


def python(code, environment):
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)


def test_a_node_listens_on_loopback_only():
    assert set(python(LIST_SOCKETS, node_environment()).split()) == {"127.0.0.1"}


def test_the_users_peers_and_profile_count_only_on_the_network(monkeypatch):
    monkeypatch.setenv("ROS_STATIC_PEERS", "localhost")
    monkeypatch.setenv(PROFILE, "/own/profile.xml")
    local, shared = node_environment(), node_environment(network=True)
    assert "ROS_STATIC_PEERS" not in local
    assert Path(local[PROFILE]).name == "loopback.xml"
    assert (shared["ROS_STATIC_PEERS"], shared[PROFILE]) == ("localhost", "/own/profile.xml")


def test_asking_for_the_network_replaces_our_own_profile():
    assert Path(os.environ[PROFILE]).name == "loopback.xml"
    assert Path(node_environment(network=True)[PROFILE]).name == "network.xml"


def test_jazzy_gets_the_profile_under_its_older_name(monkeypatch):
    monkeypatch.setenv("ROS_DISTRO", "jazzy")
    environment = node_environment()
    assert environment["FASTRTPS_DEFAULT_PROFILES_FILE"] == environment[PROFILE]


def test_tf_has_the_standard_type():
    expected = "RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087"
    assert python(TYPE_HASH, node_environment()).strip() == expected


def test_large_images_reach_a_best_effort_subscriber():
    context = rclpy.Context()
    context.init()
    node = rclpy.create_node("receiver", context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    heights = []
    node.create_subscription(
        Image, "large", lambda image: heights.append(image.height), qos_profile_sensor_data
    )

    def arrives(height, timeout_s):
        print(height, file=sender.stdin, flush=True)
        deadline_s = time.monotonic() + timeout_s
        while height not in heights and time.monotonic() < deadline_s:
            executor.spin_once(0.1)
        return height in heights

    command = [sys.executable, "-c", SEND_IMAGES]
    try:
        with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as sender:
            assert any(arrives(0, 0.5) for _ in range(120)), "the sender was never discovered"
            assert all(arrives(height, 20) for height in range(1, 21))
    finally:
        node.destroy_node()
        context.shutdown()
