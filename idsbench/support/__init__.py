"""Errors, threads, progress, fingerprints and other parts that know nothing of traffic."""
