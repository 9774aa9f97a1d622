# CICIDS2017 (Sharafaldin et al., 2018): either archive, zipped or not, or any of its day files
task: multiclass
obtain: Get MachineLearningCSV.zip or GeneratedLabelledFlows.zip from https://www.unb.ca/cic/datasets/ids-2017.html.
# Both archives hold the same flows, so only one is read.
files: ["MachineLearningCVE/*", "TrafficLabelling*/*", "*"]
releases:
  c3f26274b36c837ccf28ffd2dbf4582941c30b3ee70a635c6e5b2f87c4727928: MachineLearningCSV.zip
  7bdbef286f8893f31c6db12105fa097fa5c2dcc6733179037a08129d150ea27a: GeneratedLabelledFlows.zip
# Its clock has no AM and PM, and its traffic is from working hours.
day_first: true
day_starts: 8
label: Label
benign: BENIGN
families:
  DoS: [DDoS, DoS Hulk, DoS GoldenEye, DoS slowloris, DoS Slowhttptest, Heartbleed]
  PortScan: []
  BruteForce: [FTP-Patator, SSH-Patator]
  WebAttack: [Web Attack - Brute Force, Web Attack - XSS, Web Attack - SQL Injection]
  Bot: [Botnet]
  Infiltration: []
