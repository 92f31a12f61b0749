# Standing, lift one knee in front.
measure: hip_flexion
side: either
target_deg: 60
min_range_deg: 25
repetitions: 10
min_duration_s: 1
compensations_deg:
  trunk_lean: 15
  pelvic_drop: 12
