# The resolved configuration of an idsbench run.
seed: 0
device: auto
threads: null
figures: false
false_alarm_budget: 0.1
novelty: true
novelty_share: 0.7
dataset:
  name: demo
  task: binary
  rows: 600
  rows_per_class: null
  path: null
  test_path: null
  label: label
  benign: benign
  ignore: []
  drop: []
  keep: []
  group: null
  history: null
  columns: []
  decimal: null
  simulated_flows: 8000
protocol:
  name: strict
  test_size: 0.2
  validation_size: 0.15
  calibration_size: 0.15
  paper_deduplicates: false
  paper_balances_first: false
preprocessing:
  name: quantile
  encoding: one_hot
  window: null
  window_as: statistics
balancer:
  name: none
selector:
  name: mutual_info
  evaluations: 24
  rows: 2000
  scorer: knn
  neighbours: 5
  visits: 6000
  size_weight: 0.01
  max_features: 4
  population: null
  _target_: idsbench.search.selection.MutualInformation
tuner:
  name: none
  evaluations: 4
  rows: 2000
  visits: 8000
  population: null
model:
  name: blend
  units: 8
  batch_size: 256
  epochs: null
  visits: 40000
  patience: 25
  max_rows: null
  space:
    learning_rate:
      low: 0.002
      high: 0.06
      log: true
    units:
      low: 16
      high: 128
      log: true
      integer: true
    dropout:
      low: 0.0
      high: 0.5
    batch_size:
      choices:
      - 64
      - 128
      - 256
      - 512
  _target_: idsbench.models.blend.Blend
  learning_rate: 0.02
  dropout: 0.2
  trees: 4
budget:
  name: smoke
  subsets: 24
  model_subsets: 6
  candidates: 4
  search_rows: 2000
  visits: 40000
  subset_visits: 6000
  candidate_visits: 8000
  trees: 30
study:
  seeds: 10
  baselines: true
  plans: {}
published: null
recipe:
  binary:
    history_None:
      false_alarm_budget: 0.025
      novelty: true
