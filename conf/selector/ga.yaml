# Genetic algorithm
_target_: idsbench.optimizers.ga.GA
