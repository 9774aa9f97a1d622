# UNSW-NB15 (Moustafa and Slay, 2015): its training and testing sets, told apart by size
obtain: Get UNSW_NB15_training-set.csv and UNSW_NB15_testing-set.csv from https://research.unsw.edu.au/projects/unsw-nb15-dataset.
files: ["*training-set.*", "*testing-set.*"]
test_files: ["*testing-set.*"]
# The two circulate under each other's names. The training set has 175,341 rows, the testing set 82,332.
larger_file_trains: true
published_rows: {training: 175341, testing: 82332}
releases:
  bec7dd5ec88dc2a0ccc7a07879d338395ed7421750f675fd0339e07dfe0648fa: UNSW-NB15 training set
  734fe6642edf758f7c94d7d9149426b49d202fe8e7bf0bef47392489c3c0a559: UNSW-NB15 testing set
label: attack_cat
benign: Normal
leaks: [label]
families:
  Analysis: []
  Backdoor: [Backdoors]
  DoS: []
  Exploits: []
  Fuzzers: []
  Generic: []
  Reconnaissance: []
  Shellcode: []
  Worms: []
