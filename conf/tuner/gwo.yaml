# Grey wolf optimiser
defaults:
  - /selector/gwo@_here_
