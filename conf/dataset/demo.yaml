# Synthetic flows from a seeded simulator; needs no download
task: multiclass
simulated_flows: 8000
label: label
benign: benign
