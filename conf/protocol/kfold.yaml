# Each fold in turn, with the whole pipeline refitted
_target_: idsbench.protocols.kfold.KFold
folds: _default_
