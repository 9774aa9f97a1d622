# A Gaussian mixture on at most 50,000 rows, labelled by majority, a baseline
_target_: idsbench.models.clustering.EM
clusters: _default_
space:
  clusters: {low: 4, high: 64, log: true, integer: true}
