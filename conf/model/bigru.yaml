# A GRU in both directions (IMVO-DLIDS)
defaults:
  - gru
  - _self_
_target_: idsbench.models.recurrent.BiGRU
