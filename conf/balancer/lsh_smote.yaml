# SMOTE with neighbours found by locality-sensitive hashing
_target_: idsbench.preprocessing.lsh_smote.LSHSmote
neighbours: _default_
rows_per_class: _default_
tables: _default_
hashes: _default_
