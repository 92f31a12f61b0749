# Meet the virtual partner's hand. Each contact counts.
measure: shoulder_elevation
side: either
counts: contacts
target_deg: 80
repetitions: 10
compensations_deg:
  trunk_lean: 15
