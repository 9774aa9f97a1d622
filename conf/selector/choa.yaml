# Chimp optimisation (EODRNN-ID)
_target_: idsbench.optimizers.choa.ChOA
chaos_probability: 0.5
