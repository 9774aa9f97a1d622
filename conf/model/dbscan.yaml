# Density clusters of at most 10,000 rows; outliers are attacks, a baseline
_target_: idsbench.models.clustering.DBSCAN
neighbours: _default_
core_share: _default_
space:
  neighbours: {low: 2, high: 20, log: true, integer: true}
  core_share: {low: 0.5, high: 0.99}
