# An extreme learning machine
_target_: idsbench.models.elm.ELM
ridge: _default_
space:
  units: {low: 64, high: 1024, log: true, integer: true}
  ridge: {low: 0.00001, high: 10.0, log: true}
