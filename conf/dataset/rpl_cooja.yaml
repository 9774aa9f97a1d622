# Cooja simulations of four RPL attacks (uu-core/IoT-Attacks-IDS), a row a minute
obtain: Get src/attack_data from https://github.com/uu-core/IoT-Attacks-IDS.
files: ["*_features_timeseries_60_sec.csv"]
label: label
benign: [normal, "0"]
unnamed_attacks: ["1"]
attack_in_path: '([a-z]+)_var\d+[^/]*/[^/]*$'
# Simulations of one network size and run number share their benign start, so they are one group.
group_in_path: '_var(\d+)[^/]*/(\d+)_[^/]*$'
history: 120
