# Standing or lying on the back, lift one leg with the knee straight.
measure: hip_flexion
side: either
target_deg: 40
min_range_deg: 18
repetitions: 10
min_duration_s: 1
compensations_deg:
  knee_bend: 30
  pelvic_drop: 12
