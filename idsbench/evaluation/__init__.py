"""Metrics and statistics, computed from saved predictions."""
