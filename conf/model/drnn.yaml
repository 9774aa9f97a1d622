# Two LSTM layers (EODRNN-ID)
defaults:
  - gru
  - _self_
_target_: idsbench.models.recurrent.DRNN
