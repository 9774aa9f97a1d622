# Genetic algorithm
defaults:
  - /selector/ga@_here_
