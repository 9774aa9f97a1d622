# A forest that penalises recently used features, a baseline
_target_: idsbench.models.forest_pa.ForestPA
trees: _default_
depth: _default_
rows_per_tree: _default_
space:
  trees: {low: 10, high: 60, log: true, integer: true}
  depth: {low: 4, high: 48, log: true, integer: true}
