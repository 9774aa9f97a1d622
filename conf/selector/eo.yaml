# Equilibrium optimiser (EODRNN-ID)
_target_: idsbench.optimizers.eo.EO
exploration: 2.0
exploitation: 1.0
generation_probability: 0.5
