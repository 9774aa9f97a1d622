# The same methods on every dataset that is present
# The fewest with which four tests against the control can show a difference.
seeds: 8
settings: dataset.rows=40000
control: model=lightgbm
methods:
  - model=random_forest
  - model=mlp
  - selector=hho_efdm model=lightgbm
  - model=blend
