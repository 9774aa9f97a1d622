# A vote of K-means, one-class SVM, DBSCAN and EM on at most 10,000 rows, a baseline
_target_: idsbench.models.clustering.KODE
clusters: 64
max_rows: 10000
space:
  clusters: {low: 8, high: 128, log: true, integer: true}
