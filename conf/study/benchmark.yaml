# The same methods on every dataset that is present
seeds: 5
settings: dataset.rows=40000
control: model=lightgbm
methods:
  - model=random_forest
  - model=mlp
  - selector=hho_efdm model=lightgbm
  - model=blend
