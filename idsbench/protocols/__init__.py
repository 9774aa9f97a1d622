"""Which rows train, validate, calibrate and test: a class for each protocol."""
