# Your own labelled table: CSV, TSV, Parquet, ARFF or xlsx, as a file, folder, glob or archive
path: null
