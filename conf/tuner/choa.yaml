# Chimp optimisation (EODRNN-ID)
defaults:
  - /selector/choa@_here_
