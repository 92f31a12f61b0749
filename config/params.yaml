# The parameters that have no flag, at their defaults. To change some, copy them to a file of your
# own and pass it: `live --params FILE`, or `params:=FILE` to the launch file.

/**/camera_driver:
  ros__parameters:
    # A faster source is thinned to about this.
    max_rate_hz: 30.0

/**/pose_detector:
  ros__parameters:
    # How long an input may be silent before it is named.
    timeout_s: 0.6
    # How sure the network must be that it sees a person. (0.0 to 1.0)
    min_presence: 0.5
    # How long a hidden patient is waited for, before someone in other clothes may be taken. (0.0 to
    # 600.0)
    memory_s: 3.0

/**/blob_detector:
  ros__parameters:
    # How long an input may be silent before it is named.
    timeout_s: 0.6
    # Images are shrunk by a whole factor to about this short side. (120 to 2160)
    working_px: 360
    # How long the T-pose must be held still. (0.0 to 10.0)
    hold_s: 0.2

/**/triangulator:
  ros__parameters:
    # How far a camera may fall behind before it is left out. (0.0 to 3600.0)
    max_wait_s: 0.3
    # The longest gap between two frames that is interpolated. (0.0 to 2.0)
    max_gap_s: 0.25
    # Undo left/right swaps in single views.
    repair_sides: true
    # A joint is measured only if some view is at least this sure of it. (0.0 to 1.0)
    min_confidence: 0.5
    # How far a view's rays may pass from the body before it is taken to show someone else. (0.01 to
    # 2.0)
    max_miss_m: 0.08
    # How long an input may be silent before it is named.
    timeout_s: 0.6

/**/tracker:
  ros__parameters:
    # Filter the points. If false, they pass unchanged.
    enabled: true
    # Standard deviation of a fully confident measurement. (0.0001 to 1.0)
    noise_m: 0.015
    # Process noise in m^2/s^3. More follows faster and smooths less. (0.001 to 10000.0)
    acceleration_density: 8.0
    # A measurement this far from its prediction is an outlier. (1.0 to 1000.0)
    gate_sigmas: 8.0
    # How long an unseen joint is predicted before it is missing. (0.0 to 2.0)
    max_coast_s: 0.2

/**/smoother:
  ros__parameters:
    # Standard deviation in time of a centred smoothing. 0 turns smoothing off. (0.0 to 0.5)
    spread_s: 0.04
    # How long to wait for later frames. 1 s is enough to centre the curve, as `process` does. (0.0
    # to 10.0)
    lag_s: 0.035
    # The curve's highest degree. A lower one, such as 3, smooths less. (1 to 64)
    max_degree: 64

/**/posture_analyzer:
  ros__parameters:
    # With no skeleton for this long, the person is lost.
    silence_s: 0.6

/**/recognizer:
  ros__parameters:
    # The least search score that counts as a movement. (0.0 to 1.0)
    min_score: 0.45
    # The time between searches. (0.05 to 2.0)
    period_s: 0.25
    # How long after a movement's end to wait for a better reading. (0.0 to 30.0)
    patience_s: 1.0
