# NF-CSE-CIC-IDS2018 (Sarhan et al., 2021; Luay et al., 2025): NetFlow features, version 2 or 3
obtain: Get version 2 or 3 from https://staff.itee.uq.edu.au/marius/NIDS_datasets/.
files: ["NF-*-v3.[cp]*", "NF-*-v2.[cp]*", "*"]
label: Attack
benign: Benign
leaks: [Label]
families:
  Bot: []
  BruteForce: [FTP-BruteForce, SSH-Bruteforce]
  DDoS: [DDOS attack-HOIC, DDOS attack-LOIC-UDP, DDoS attacks-LOIC-HTTP]
  DoS: [DoS attacks-GoldenEye, DoS attacks-Hulk, DoS attacks-SlowHTTPTest, DoS attacks-Slowloris]
  Infiltration: [Infilteration]
  WebAttack: [Brute Force -Web, Brute Force -XSS, SQL Injection, Web Attacks]
