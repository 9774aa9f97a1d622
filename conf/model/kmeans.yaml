# K-means clusters of at most 100,000 rows, labelled by majority, a baseline
_target_: idsbench.models.clustering.KMeans
clusters: _default_
space:
  clusters: {low: 8, high: 256, log: true, integer: true}
