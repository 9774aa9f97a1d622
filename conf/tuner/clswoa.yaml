# Whale optimisation with chaotic local search (IMVO-DLIDS)
defaults:
  - /selector/clswoa@_here_
