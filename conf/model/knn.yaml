# Nearest neighbours on at most 100,000 rows, a baseline
_target_: idsbench.models.knn.KNN
neighbours: 5
max_rows: 100000
space:
  neighbours: {low: 1, high: 31, log: true, integer: true}
