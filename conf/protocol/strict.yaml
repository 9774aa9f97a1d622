# The publisher's test file where there is one, else as holdout
_target_: idsbench.protocols.strict.Strict
