# UNSW-NB15 (Moustafa and Slay, 2015): its training and testing sets, told apart by size; or the four raw files
obtain: Get UNSW_NB15_training-set.csv and UNSW_NB15_testing-set.csv from https://research.unsw.edu.au/projects/unsw-nb15-dataset.
files: ["*training-set.*", "*testing-set.*", "UNSW-NB15_[1-4].csv"]
test_files: ["*testing-set.*"]
# The two circulate under each other's names. The training set has 175,341 rows, the testing set 82,332.
larger_file_trains: true
published_rows: {training: 175341, testing: 82332}
releases:
  bec7dd5ec88dc2a0ccc7a07879d338395ed7421750f675fd0339e07dfe0648fa: UNSW-NB15 training set
  734fe6642edf758f7c94d7d9149426b49d202fe8e7bf0bef47392489c3c0a559: UNSW-NB15 testing set
label: attack_cat
# The raw files have no header, and leave the category of normal flows blank.
columns:
  [srcip, sport, dstip, dsport, proto, state, dur, sbytes, dbytes, sttl, dttl, sloss, dloss, service, sload, dload,
  spkts, dpkts, swin, dwin, stcpb, dtcpb, smean, dmean, trans_depth, response_body_len, sjit, djit, stime, ltime,
  sinpkt, dinpkt, tcprtt, synack, ackdat, is_sm_ips_ports, ct_state_ttl, ct_flw_http_mthd, is_ftp_login, ct_ftp_cmd,
  ct_srv_src, ct_srv_dst, ct_dst_ltm, ct_src_ltm, ct_src_dport_ltm, ct_dst_sport_ltm, ct_dst_src_ltm, attack_cat,
  label]
benign: [Normal, ""]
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
