# Lift a foot onto a stair, then step back down. The stair may be real, or only on the screen.
measure: foot_height
side: either
min_range_m: 0.06
stair_height_m: 0.15
repetitions: 10
min_duration_s: 1
compensations_deg:
  trunk_side_lean: 10
  pelvic_drop: 12
  knee_inward: 20
