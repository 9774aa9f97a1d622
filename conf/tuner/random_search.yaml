# Uniform random search, a control
defaults:
  - /selector/random_search@_here_
