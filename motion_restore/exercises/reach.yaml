# Touch the ball in front of the face.
measure: shoulder_elevation
side: either
target_deg: 80
min_range_deg: 25
point_m: [0.5, 0, 0.15]
repetitions: 10
compensations_deg:
  trunk_lean: 12
  trunk_twist: 25
