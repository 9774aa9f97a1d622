# Whale optimisation with chaotic local search (IMVO-DLIDS)
_target_: idsbench.optimizers.clswoa.CLSWOA
