# K-means clusters of at most 100,000 rows, labelled by majority, a baseline
_target_: idsbench.models.clustering.KMeans
clusters: 64
max_rows: 100000
space:
  clusters: {low: 8, high: 256, log: true, integer: true}
