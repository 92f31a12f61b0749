"""The one description of the body: joints, proportions, limits and forward kinematics."""
