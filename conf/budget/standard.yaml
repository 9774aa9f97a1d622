# Minutes on two cores
subsets: 400
model_subsets: 60
candidates: 24
search_rows: 25000
visits: 1500000
subset_visits: 100000
candidate_visits: 200000
trees: 400
