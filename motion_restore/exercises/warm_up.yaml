# A short routine, which the demo's simulated person performs.
- exercise: shoulder_abduction
  repetitions: 1
- exercise: shoulder_flexion
  repetitions: 1
- exercise: side_bend
  repetitions: 2
- exercise: knee_raise
  repetitions: 2
- exercise: squat
  repetitions: 2
