# Multi-verse optimiser (IMVO-DLIDS)
_target_: idsbench.optimizers.mvo.MVO
