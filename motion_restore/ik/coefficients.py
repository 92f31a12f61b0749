"""The posture prior's coefficients, as `python -m benchmark.ik_fit` prints them.

They are fitted to subjects 03, 14, 16, 127 of the CMU Graphics Lab's motion capture database.
"""

# From `lopsidedness` to the neck's shift to the left in statures, then to the forward and the
# upward slope of the line of the shoulders, and of the hips.
TRUNK = [
    [0.015, -0.028, 0.01, -0.002, -0.014, -0.001],
    [0.246, -0.488, 0.294, -0.758, -0.316, 0.394],
    [-0.123, -0.083, -0.02, 0.214, 0.009, -0.039],
    [0.34, -0.534, 0.13, -1.09, 0.082, 0.75],
    [0.07, 0.255, 0.031, -0.283, -0.04, 0.185],
]

# For the left elbow, then the left knee: from a limb's reach and a 1 to where the joint bulges.
POLES = [
    [
        [-0.152, -0.203, 0.156, -0.194],
        [0.134, 0.102, 0.651, 0.577],
        [-0.549, -0.279, 0.051, -0.438],
    ],
    [
        [-0.239, -0.034, -0.559, -0.054],
        [-0.179, -0.199, 0.208, 0.213],
        [0.911, 0.014, 0.438, 0.329],
    ],
]
