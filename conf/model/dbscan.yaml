# Density clusters of at most 10,000 rows; outliers are attacks, a baseline
_target_: idsbench.models.clustering.DBSCAN
neighbours: 5
core_share: 0.9
max_rows: 10000
space:
  neighbours: {low: 2, high: 20, log: true, integer: true}
  core_share: {low: 0.5, high: 0.99}
