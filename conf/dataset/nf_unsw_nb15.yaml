# NF-UNSW-NB15 (Sarhan et al., 2021; Luay et al., 2025): NetFlow features, version 2 or 3
obtain: Get version 2 or 3 from https://staff.itee.uq.edu.au/marius/NIDS_datasets/.
# The archives also hold a table that describes the features. Of two versions, the later is read.
files: ["NF-*-v3.[cp]*", "NF-*-v2.[cp]*", "*"]
label: Attack
benign: Benign
leaks: [Label]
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
