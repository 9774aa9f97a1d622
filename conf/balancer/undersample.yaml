# Cut every class to the size of the smallest
_target_: idsbench.preprocessing.balancing.Undersample
