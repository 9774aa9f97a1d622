# SMOTE with neighbours found by locality-sensitive hashing
_target_: idsbench.preprocessing.lsh_smote.LSHSmote
neighbours: 5
rows_per_class: 200000
tables: 4
hashes: 4
