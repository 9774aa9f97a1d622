# Estimation of distribution, a control
_target_: idsbench.optimizers.eda.EDA
elite_share: _default_
learning_rate: _default_
