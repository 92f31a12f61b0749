"""The nodes, one a file. Each is a thin shell around a stage that knows nothing of ROS."""
