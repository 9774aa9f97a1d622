# Equilibrium optimiser (EODRNN-ID)
defaults:
  - /selector/eo@_here_
