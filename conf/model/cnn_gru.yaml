# A convolution, then a GRU, a baseline
defaults:
  - mlp
  - _self_
_target_: idsbench.models.feedforward.CNNGRU
