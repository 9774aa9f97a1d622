# NF-ToN-IoT (Sarhan et al., 2021; Luay et al., 2025): NetFlow features, version 2 or 3
obtain: Get version 2 or 3 from https://staff.itee.uq.edu.au/marius/NIDS_datasets/.
files: ["NF-*-v3.[cp]*", "NF-*-v2.[cp]*", "*"]
label: Attack
benign: Benign
leaks: [Label]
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
