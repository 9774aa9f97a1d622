# IoT-23 (Garcia, Parmisano and Erquiaga, 2020): the labelled Zeek logs of any of its scenarios
obtain: Get and unpack iot_23_datasets_small.tar.gz from https://www.stratosphereips.org/datasets-iot23.
files: [conn.log.labeled, "*"]
label: detailed-label
# A benign flow has no detailed label.
benign: [Benign, "-"]
families:
  Attack: []
  C&C: [C&C-*]
  DDoS: []
  FileDownload: []
  Okiru: [Okiru-Attack]
  PortScan: [PartOfAHorizontalPortScan, PartOfAHorizontalPortScan-Attack]
