# KDD Cup 1999 (Stolfo et al., 1999): the whole or the 10% training file, and the corrected test file
defaults:
  - nsl_kdd
  - _self_
obtain: Get kddcup.data_10_percent.gz and corrected.gz from https://kdd.ics.uci.edu/databases/kddcup99/kddcup99.html.
downloads: []
files: [kddcup.data, kddcup.data.corrected, kddcup.data_10_percent, kddcup.data_10_percent_corrected, "kddcup*.csv"]
test_files: [corrected]
