# Dipper-throated optimisation
defaults:
  - /selector/dto@_here_
