# Estimation of distribution, a control
_target_: idsbench.optimizers.eda.EDA
elite_share: 0.3
learning_rate: 0.7
