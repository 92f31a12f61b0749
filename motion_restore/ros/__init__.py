"""The ROS 2 graph. No other package imports rclpy."""
