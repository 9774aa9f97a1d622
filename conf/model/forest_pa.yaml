# A forest that penalises recently used features, a baseline
_target_: idsbench.models.forest_pa.ForestPA
trees: 30
depth: 32
rows_per_tree: 50000
space:
  trees: {low: 10, high: 60, log: true, integer: true}
  depth: {low: 4, high: 48, log: true, integer: true}
