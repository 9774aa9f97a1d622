# Chimp optimisation (EODRNN-ID)
_target_: idsbench.optimizers.choa.ChOA
chaos_probability: _default_
