# Slide one hand down the outside of the thigh.
measure: trunk_side_bend
side: either
target_deg: 15
min_range_deg: 7
repetitions: 10
min_duration_s: 1.2
compensations_deg:
  trunk_twist: 20
  pelvic_drop: 12
