# The past trains, and the future tests
_target_: idsbench.protocols.temporal.Temporal
