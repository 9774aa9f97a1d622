# A boundary around the benign rows among at most 20,000, a baseline
_target_: idsbench.models.kernels.OneClassSVM
outlier_share: _default_
sharpness: _default_
space:
  outlier_share: {low: 0.005, high: 0.3, log: true}
  sharpness: {low: 0.1, high: 10.0, log: true}
