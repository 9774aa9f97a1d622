# Dipper-throated optimisation
_target_: idsbench.optimizers.dto.DTO
