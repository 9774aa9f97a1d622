# Particle swarm optimisation
_target_: idsbench.optimizers.pso.PSO
