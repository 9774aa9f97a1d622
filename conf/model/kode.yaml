# A vote of K-means, one-class SVM, DBSCAN and EM on at most 10,000 rows, a baseline
_target_: idsbench.models.clustering.KODE
clusters: _default_
space:
  clusters: {low: 8, high: 128, log: true, integer: true}
