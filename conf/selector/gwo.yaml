# Grey wolf optimiser
_target_: idsbench.optimizers.gwo.GWO
