"""The detector: a fitted pipeline that scores traffic and raises alarms."""
