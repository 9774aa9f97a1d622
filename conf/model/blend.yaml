# A soft vote of two kinds of boosted trees and two perceptrons, weighted on validation rows
defaults:
  - mlp
  - _self_
_target_: idsbench.models.blend.Blend
trees: ${budget.trees}
