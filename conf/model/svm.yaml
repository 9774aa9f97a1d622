# LIBSVM's RBF classifier on at most 20,000 rows, a baseline
_target_: idsbench.models.kernels.SVM
penalty: 10.0
sharpness: 1.0
max_rows: 20000
space:
  penalty: {low: 0.3, high: 300.0, log: true}
  sharpness: {low: 0.1, high: 10.0, log: true}
