# A stratified share of the training file, with duplicates removed and groups kept whole
_target_: idsbench.protocols.holdout.Holdout
