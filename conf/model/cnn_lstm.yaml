# A convolution, then an LSTM, a baseline
defaults:
  - mlp
  - _self_
_target_: idsbench.models.feedforward.CNNLSTM
