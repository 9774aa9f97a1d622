# A random forest, a baseline
_target_: idsbench.models.forests.RandomForest
trees: 100
depth: 32
rows_per_tree: 50000
space:
  trees: {low: 20, high: 200, log: true, integer: true}
  depth: {low: 4, high: 48, log: true, integer: true}
