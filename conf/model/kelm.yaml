# Kernel extreme learning machine on at most 4,000 rows, a baseline
_target_: idsbench.models.kernels.KELM
penalty: _default_
sharpness: _default_
space:
  penalty: {low: 1.0, high: 10000.0, log: true}
  sharpness: {low: 0.1, high: 10.0, log: true}
