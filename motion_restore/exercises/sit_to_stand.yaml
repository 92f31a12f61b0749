# Stand up from a chair. Each time the knees straighten counts, however the person began.
measure: knee_flexion
side: both
counts: arrivals
start_deg: 90
target_deg: 40
min_range_deg: 25
repetitions: 5
compensations_deg:
  knee_inward: 20
  trunk_side_lean: 10
