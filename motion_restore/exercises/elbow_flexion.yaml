# Bend the elbow, then straighten it.
measure: elbow_flexion
side: either
target_deg: 90
min_range_deg: 30
repetitions: 10
min_duration_s: 1
compensations_deg:
  trunk_lean: 10
  shoulder_hike: 10
