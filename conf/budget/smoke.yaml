# Seconds; shows only that everything runs
subsets: 24
model_subsets: 6
candidates: 4
search_rows: 2000
visits: 40000
subset_visits: 6000
candidate_visits: 8000
trees: 30
