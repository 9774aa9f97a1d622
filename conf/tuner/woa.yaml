# Whale optimisation
defaults:
  - /selector/woa@_here_
