# A random forest on an autoencoder's code, a baseline
defaults:
  - mlp
  - _self_
_target_: idsbench.models.autoencoder_forest.AutoencoderForest
