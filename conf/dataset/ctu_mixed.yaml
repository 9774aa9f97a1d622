# The Stratosphere Laboratory's mixed captures: labelled Zeek logs of computers in ordinary use
obtain: Get the conn.log.labeled files from https://github.com/stratosphereips/security-datasets-for-testing, a folder for each capture.
files: [conn.log.labeled, "*"]
label: label
benign: Benign
group_in_path: '([^/]+)/(?:(?:zeek|bro)/)?[^/]*$'
