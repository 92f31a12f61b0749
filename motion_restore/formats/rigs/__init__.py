"""The calibration formats, one a module. `formats.calibration` chooses among them."""
