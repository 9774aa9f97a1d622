# Harris hawks optimisation
_target_: idsbench.optimizers.hho.HHO
levy_scale: 1.0
