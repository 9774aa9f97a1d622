"""Argument dispatch and console output; no science."""
