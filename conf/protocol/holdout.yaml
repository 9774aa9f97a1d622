# A stratified share of the training file, with duplicates removed and groups kept whole
