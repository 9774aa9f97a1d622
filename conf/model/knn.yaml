# Nearest neighbours on at most 100,000 rows, a baseline
_target_: idsbench.models.knn.KNN
neighbours: _default_
space:
  neighbours: {low: 1, high: 31, log: true, integer: true}
