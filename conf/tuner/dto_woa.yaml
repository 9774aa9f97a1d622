# Dipper-throated and guided whale optimisation in turn (DTO-WOA; a reconstruction)
defaults:
  - /selector/dto_woa@_here_
