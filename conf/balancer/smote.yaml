# Grow small classes by interpolating between neighbours
_target_: idsbench.preprocessing.balancing.Smote
neighbours: 5
rows_per_class: 200000
