import numpy as np
import pytest

from motion_restore.analysis.posture import PostureAnalyzer
from motion_restore.analysis.ranges import neutral_zero, ranges, symmetry_percent
from motion_restore.analysis.samples import Sampler
from test.analysis.poses import moving, waves


@pytest.mark.parametrize(
    ("span_deg", "triple"),
    [((-5, 135), "5-0-135"), ((10, 90), "0-10-90"), ((0.2, 90), "0-0-90"), ((-30, -8), "30-8-0")],
)
def test_neutral_zero(span_deg, triple):
    assert neutral_zero(*span_deg) == triple


def test_symmetry_is_withheld_near_zero():
    assert symmetry_percent(left=80, right=120) == 40
    assert symmetry_percent(left=1, right=3) is None
    assert symmetry_percent(left=np.nan, right=90) is None


def test_ranges_ignore_a_spike_and_leave_out_the_unseen():
    left_deg = 10 + waves(80, hold_s=0.2)
    left_deg[3] = 150
    motion = moving(left_knee=(0, left_deg, 0), right_knee=(0, waves(120, hold_s=0.2) - 5, 0))
    motion.positions_m[:, 6] = np.nan
    readable = np.array(
        [posture.readable for posture in PostureAnalyzer().run(list(motion.as_points()))]
    )
    table = ranges(motion.times_s, readable)
    knee = table["knee_flexion"]
    assert (knee["left"]["neutral_zero"], knee["right"]["neutral_zero"]) == ("0-10-90", "5-0-115")
    assert knee["symmetry_percent"] == 40
    assert table["elbow_flexion"]["left"] is None


@pytest.mark.parametrize("seed", range(5))
def test_a_range_ends_where_the_coach_s_samples_do_despite_dropped_and_unseen_frames(seed):
    random = np.random.default_rng(seed)
    knee_deg = 10 + waves(80) + random.normal(0, 3, len(waves(80)))
    motion = moving(left_knee=(0, knee_deg, 0))
    motion.positions_m[random.random(len(motion)) < 0.1] = np.nan
    frames = [points for points in motion.as_points() if random.random() > 0.3]
    postures = PostureAnalyzer().run(frames)
    samples = map(Sampler("knee_flexion").step, frames, postures)
    times_s = np.array([points.time_s for points in frames])
    knee = ranges(times_s, np.array([posture.readable for posture in postures]))["knee_flexion"]
    peak_deg = np.nanmax([sample.values["left"] for sample in samples])
    assert knee["left"]["max_deg"] == pytest.approx(peak_deg, abs=0.05)
