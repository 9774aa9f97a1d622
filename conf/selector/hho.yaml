# Harris hawks optimisation
_target_: idsbench.optimizers.hho.HHO
levy_scale: _default_
