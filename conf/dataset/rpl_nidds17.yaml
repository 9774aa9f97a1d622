# RPL-NIDDS17, the DTO-WOA paper's data: an untried preset
obtain: Ask its authors for the CSV files.
note: This preset has never met the real RPL-NIDDS17 files. Check its columns with `idsbench data audit`.
