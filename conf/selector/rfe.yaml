# Recursive feature elimination with boosted trees, a control
_target_: idsbench.search.embedded.RFE
step: _default_
