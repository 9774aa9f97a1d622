# Particle swarm optimisation
defaults:
  - /selector/pso@_here_
