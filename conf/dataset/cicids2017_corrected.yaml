# CICIDS2017 as relabelled and re-extracted by Liu et al. (2022)
defaults:
  - cicids2017
  - _self_
files: ["*"]
downloads:
  - file: CICIDS2017_improved.zip
    url: https://intrusion-detection.distrinet-research.be/CNS2022/Datasets/CICIDS2017_improved.zip
    sha256: 97fdb91d339e2d8cf5627f981b831e5e7e400b981c58181c451a38fd03c48883
day_starts: 0
leaks: [Attempted Category]
# An attempt carried no attack payload, so it counts as benign.
benign: [BENIGN, "* - Attempted"]
note: Flows labelled "- Attempted" count as benign, unless dataset.ignore leaves them out.
families:
  PortScan: [Infiltration - Portscan]
