# Step to one side and bend that knee, keeping the other leg straight.
measure: knee_flexion
side: either
target_deg: 55
min_range_deg: 30
repetitions: 10
min_duration_s: 1.2
compensations_deg:
  trunk_side_lean: 15
  trunk_twist: 20
