# Multi-verse optimiser (IMVO-DLIDS)
defaults:
  - /selector/mvo@_here_
