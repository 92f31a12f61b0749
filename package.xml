<?xml version="1.0"?>
<package format="3">
  <name>motion_restore</name>
  <version>1.0.0</version>
  <description>A live 20-joint skeleton and clinical joint angles from ordinary cameras</description>
  <maintainer email="maintainers@example.org">The motion_restore authors</maintainer>
  <license file="LICENSE">Apache-2.0</license>

  <build_depend>python3-dev</build_depend>
  <build_depend>python3-numpy</build_depend>

  <!-- setup.py lists the Python libraries, several of which have no rosdep key. -->
  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>lifecycle_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-pip</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rmw_fastrtps_cpp</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <test_depend>action_msgs</test_depend>
  <test_depend>liburdfdom-tools</test_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>rosgraph_msgs</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
