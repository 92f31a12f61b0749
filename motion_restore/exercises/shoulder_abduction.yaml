# Raise the arm out to the side.
measure: shoulder_abduction
side: either
target_deg: 80
min_range_deg: 25
repetitions: 10
min_duration_s: 1.2
compensations_deg:
  trunk_lean: 10
  trunk_twist: 20
  shoulder_hike: 10
