# An LSTM in both directions with multi-head time attention
defaults:
  - gru
  - _self_
_target_: idsbench.models.recurrent.BiLSTM
heads: _default_
