# Harris hawks optimisation
defaults:
  - /selector/hho@_here_
