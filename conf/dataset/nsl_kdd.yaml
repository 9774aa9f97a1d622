# NSL-KDD (Tavallaee et al., 2009): KDDTrain+ and KDDTest+, as text or ARFF
files: [KDDTrain+.txt, KDDTrain+.csv, KDDTrain+.arff]
test_files: [KDDTest+.txt, KDDTest+.csv, KDDTest+.arff]
downloads:
  - file: KDDTrain+.txt
    url: https://raw.githubusercontent.com/Jehuty4949/NSL_KDD/27bbbdf5c5cccf9970b8b6037a0f19dc09c5a0a9/KDDTrain+.txt
    sha256: 1b86d2f957b33082081bba410fe129b475efebcc13c9014c3f447c8271aadf95
  - file: KDDTest+.txt
    url: https://raw.githubusercontent.com/Jehuty4949/NSL_KDD/27bbbdf5c5cccf9970b8b6037a0f19dc09c5a0a9/KDDTest+.txt
    sha256: fa46b0935342616aa83b7c2578db355b6a7aaabbc492248172c7a1e8b7ab8f84
label: [label, class]
benign: normal
# The ARFF files have this one label for all attacks.
unnamed_attacks: [anomaly]
# Studies differ on httptunnel, snmpgetattack and worm, which only the test file has.
families:
  dos: [apache2, back, land, mailbomb, neptune, pod, processtable, smurf, teardrop, udpstorm]
  probe: [ipsweep, mscan, nmap, portsweep, saint, satan]
  r2l: [ftp_write, guess_passwd, imap, multihop, named, phf, sendmail, snmpgetattack, snmpguess, spy,
    warezclient, warezmaster, worm, xlock, xsnoop]
  u2r: [buffer_overflow, httptunnel, loadmodule, perl, ps, rootkit, sqlattack, xterm]
columns:
  [duration, protocol_type, service, flag, src_bytes, dst_bytes, land, wrong_fragment, urgent, hot,
  num_failed_logins, logged_in, num_compromised, root_shell, su_attempted, num_root, num_file_creations,
  num_shells, num_access_files, num_outbound_cmds, is_host_login, is_guest_login, count, srv_count,
  serror_rate, srv_serror_rate, rerror_rate, srv_rerror_rate, same_srv_rate, diff_srv_rate,
  srv_diff_host_rate, dst_host_count, dst_host_srv_count, dst_host_same_srv_rate, dst_host_diff_srv_rate,
  dst_host_same_src_port_rate, dst_host_srv_diff_host_rate, dst_host_serror_rate, dst_host_srv_serror_rate,
  dst_host_rerror_rate, dst_host_srv_rerror_rate, label, difficulty]
