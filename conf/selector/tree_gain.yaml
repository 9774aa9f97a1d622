# The features with the most gain in boosted trees, an embedded control
_target_: idsbench.search.embedded.TreeGain
