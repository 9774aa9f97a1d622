# CICIoT2023 (Neto et al., 2023): a file for each attack, or the merged files with a label column
obtain: Get the CSV files from https://www.unb.ca/cic/datasets/iotdataset-2023.html.
files: ["*.pcap.csv", "*"]
label: [label, label_multiclass]
label_in_path: '([A-Za-z][^/]*?)-?\d*\.pcap\.csv[^/]*$'
benign: [Benign, BenignTraffic, Benign_Final]
families:
  BruteForce: [DictionaryBruteForce]
  DDoS: [DDoS-*]
  DoS: [DoS-*]
  Mirai: [Mirai-*]
  Recon: [Recon-*, VulnerabilityScan]
  Spoofing: [DNS_Spoofing, MITM-ArpSpoofing]
  Web: [Backdoor_Malware, BrowserHijacking, CommandInjection, SqlInjection, Uploading_Attack, XSS, Malware,
    Uploading, WebAttack]
