# Equilibrium optimiser (EODRNN-ID)
_target_: idsbench.optimizers.eo.EO
exploration: _default_
exploitation: _default_
generation_probability: _default_
