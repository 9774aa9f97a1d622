# Optuna's tree-structured Parzen estimator, a control
_target_: idsbench.optimizers.tpe.TPE
