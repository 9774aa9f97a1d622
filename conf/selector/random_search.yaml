# Uniform random search, a control
_target_: idsbench.optimizers.random_search.RandomSearch
