# ToN-IoT (Moustafa, 2021): the network table
obtain: Get train_test_network.csv from https://research.unsw.edu.au/projects/toniot-datasets.
files: ["train_test_network.*", "*"]
label: type
benign: normal
# Free text that names the testbed's own hosts and tools.
identifiers: [dns_query, ssl_subject, ssl_issuer, http_uri, http_user_agent]
leaks: [label]
families:
  backdoor: []
  ddos: []
  dos: []
  injection: []
  mitm: []
  password: []
  ransomware: []
  scanning: []
  xss: []
