"""Exact nearest neighbours in which every row tied at the k-th distance counts."""
