"""Print Pose2Sim's CPU seconds to triangulate, filter and solve a project, at its quickest."""

import os
import sys
import time
from pathlib import Path

from Pose2Sim.filtering import filter_all
from Pose2Sim.kinematics import kinematics_all
from Pose2Sim.Pose2Sim import read_config_files
from Pose2Sim.triangulation import triangulate_all

os.chdir(sys.argv[1])
_, (config,) = read_config_files(
    {
        "project": {"project_dir": sys.argv[1], "frame_rate": 30, "participant_height": 1.7},
        "pose": {"pose_model": "Body"},
        "triangulation": {"make_c3d": False},
        "filtering": {"display_figures": False, "save_filt_plots": False, "make_c3d": False},
        "kinematics": {
            "use_augmentation": False,
            "use_simple_model": True,
            "parallel_workers_kinematics": False,
        },
    }
)
start_s = time.process_time()
for stage in (triangulate_all, filter_all, kinematics_all):
    stage(config)
spent_s = time.process_time() - start_s
if not any(Path("kinematics").glob("*.mot")):
    sys.exit("Pose2Sim wrote no angles.")
print(spent_s)
