# The dataset trains, and another network's traffic tests
_target_: idsbench.protocols.transfer.Transfer
target: null
local_rows: _default_
local_choice: _default_
