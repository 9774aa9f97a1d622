# Whale optimisation
_target_: idsbench.optimizers.woa.WOA
