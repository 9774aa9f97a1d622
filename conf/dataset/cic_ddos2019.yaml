# CIC-DDoS2019 (Sharafaldin et al., 2019): any files of its two days
obtain: Get CSV-01-12.zip or CSV-03-11.zip from https://www.unb.ca/cic/datasets/ddos-2019.html.
label: Label
benign: BENIGN
# The first day writes DrDoS_ before most of the names that the second day has bare.
families:
  DNS: [DrDoS_DNS]
  LDAP: [DrDoS_LDAP]
  MSSQL: [DrDoS_MSSQL]
  NetBIOS: [DrDoS_NetBIOS]
  NTP: [DrDoS_NTP]
  Portmap: []
  SNMP: [DrDoS_SNMP]
  SSDP: [DrDoS_SSDP]
  Syn: []
  TFTP: []
  UDP: [DrDoS_UDP]
  UDPLag: [UDP-lag]
  WebDDoS: []
