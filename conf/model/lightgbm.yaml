# Gradient-boosted trees, the control to beat
_target_: idsbench.models.boosting.LightGBM
trees: ${budget.trees}
leaves: _default_
learning_rate: _default_
leaf_rows: _default_
column_share: _default_
ridge: _default_
random_cuts: _default_
space:
  leaves: {low: 8, high: 128, log: true, integer: true}
  learning_rate: {low: 0.03, high: 0.3, log: true}
  leaf_rows: {low: 5, high: 100, log: true, integer: true}
  column_share: {low: 0.3, high: 1.0}
