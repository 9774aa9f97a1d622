# LIBSVM's RBF classifier on at most 20,000 rows, a baseline
_target_: idsbench.models.kernels.SVM
penalty: _default_
sharpness: _default_
space:
  penalty: {low: 0.3, high: 300.0, log: true}
  sharpness: {low: 0.1, high: 10.0, log: true}
