# Keys that all options of a group share. docs/reference.md explains each.
defaults:
  - _self_
  - dataset: demo
  - protocol: strict
  - preprocessing: stretched
  - balancer: none
  - selector: none
  - tuner: none
  - model: ensemble
  - budget: standard
  - experiment: null
  - study: null

seed: 0
device: auto
threads: null
figures: true
false_alarm_budget: null
novelty: false
novelty_share: 0.5

# In every group, `name` is filled in with the option that was chosen.
dataset:
  name: null
  task: binary
  rows: null
  rows_per_class: null
  path: null
  test_path: null
  label: null
  benign: null
  ignore: []
  drop: []
  keep: []
  group: null
  history: null
  columns: []
  decimal: null

protocol:
  name: null
  test_size: 0.2
  validation_size: 0.15
  calibration_size: 0.15
  frequent_share: 0.01
  paper_deduplicates: false
  paper_balances_first: false

preprocessing:
  name: null
  encoding: ordinal
  window: null
  window_as: statistics

balancer:
  name: null

selector:
  name: null
  evaluations: ${budget.subsets}
  rows: ${budget.search_rows}
  scorer: knn
  neighbours: 5
  visits: ${budget.subset_visits}
  size_weight: 0.01
  max_features: null
  population: null

tuner:
  name: null
  evaluations: ${budget.candidates}
  rows: ${budget.search_rows}
  visits: ${budget.candidate_visits}
  population: null

model:
  name: null
  units: 64
  batch_size: 256
  epochs: null
  visits: ${budget.visits}
  patience: 25
  max_rows: null
  space: {}

budget:
  name: null

study:
  seeds: 10
  baselines: true
  plans: {}

# What an experiment's paper reports, and values that an experiment looks up by dataset or task.
published: null
recipe: null
