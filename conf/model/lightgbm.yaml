# Gradient-boosted trees, the control to beat
_target_: idsbench.models.boosting.LightGBM
trees: ${budget.trees}
leaves: 31
learning_rate: 0.1
leaf_rows: 20
column_share: 1.0
ridge: 0.1
random_cuts: false
space:
  leaves: {low: 8, high: 128, log: true, integer: true}
  learning_rate: {low: 0.03, high: 0.3, log: true}
  leaf_rows: {low: 5, high: 100, log: true, integer: true}
  column_share: {low: 0.3, high: 1.0}
