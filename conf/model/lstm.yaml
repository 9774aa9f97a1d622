# One LSTM layer, a baseline
defaults:
  - gru
  - _self_
_target_: idsbench.models.recurrent.LSTM
