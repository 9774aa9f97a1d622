# A gated recurrent network over the row, cut into steps
defaults:
  - mlp
  - _self_
_target_: idsbench.models.recurrent.GRU
