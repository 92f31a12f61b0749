# Bend both knees, then stand up again.
measure: knee_flexion
side: both
target_deg: 70
min_range_deg: 20
repetitions: 10
min_duration_s: 1.2
compensations_deg:
  knee_inward: 20
  trunk_side_lean: 10
  trunk_lean: 55
