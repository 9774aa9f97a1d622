# Your own traffic: tables, Zeek or Suricata logs, NetFlow or captures, as a file, folder, glob or archive
path: null
