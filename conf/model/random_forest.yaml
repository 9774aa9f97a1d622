# A random forest, a baseline
_target_: idsbench.models.forests.RandomForest
trees: _default_
depth: _default_
rows_per_tree: _default_
space:
  trees: {low: 20, high: 200, log: true, integer: true}
  depth: {low: 4, high: 48, log: true, integer: true}
