# Grow small classes by interpolating between neighbours
_target_: idsbench.preprocessing.balancing.Smote
neighbours: _default_
rows_per_class: _default_
