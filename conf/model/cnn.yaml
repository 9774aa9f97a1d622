# A convolution over the features, a baseline
defaults:
  - mlp
  - _self_
_target_: idsbench.models.feedforward.CNN
