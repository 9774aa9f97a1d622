# Weighted vote of GRU, ELM and BiLSTM (MM-WMVEDL)
defaults:
  - gru
  - _self_
_target_: idsbench.models.ensemble.Ensemble
elm_units: _default_
