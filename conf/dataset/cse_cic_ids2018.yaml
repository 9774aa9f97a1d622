# CSE-CIC-IDS2018 (Sharafaldin et al., 2018): any of its ten day files
task: multiclass
obtain: Get the "Processed Traffic Data for ML Algorithms" files; see https://www.unb.ca/cic/datasets/ids-2018.html.
# Its clock has no AM and PM, and its traffic is from working hours.
day_first: true
day_starts: 8
label: Label
benign: Benign
families:
  Bot: []
  BruteForce: [FTP-BruteForce, SSH-Bruteforce]
  DDoS: [DDOS attack-HOIC, DDOS attack-LOIC-UDP, DDoS attacks-LOIC-HTTP]
  DoS: [DoS attacks-GoldenEye, DoS attacks-Hulk, DoS attacks-SlowHTTPTest, DoS attacks-Slowloris]
  Infiltration: [Infilteration]
  WebAttack: [Brute Force -Web, Brute Force -XSS, SQL Injection, Web Attacks]
