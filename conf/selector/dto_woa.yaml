# Dipper-throated and guided whale optimisation in turn (DTO-WOA; a reconstruction)
_target_: idsbench.optimizers.dto_woa.DTOWOA
guided: _default_
