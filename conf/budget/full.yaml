# Long searches on more rows, for a paper of your own
subsets: 3000
model_subsets: 400
candidates: 100
search_rows: 100000
visits: 8000000
subset_visits: 400000
candidate_visits: 1000000
trees: 2000
