# Keys that all options of a group share. docs/reference.md explains each.
# `_default_` takes the default of the option's class; `idsbench run --cfg job` shows the values.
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
importance: true
false_alarm_budget: null
novelty: false
novelty_share: 0.5

# In every group, `name` is filled in with the option that was chosen.
dataset:
  name: null
  task: _default_
  rows: null
  rows_per_class: null
  path: null
  test_path: null
  label: null
  benign: null
  ignore: []
  label_in_path: null
  rules: null
  rename: null
  features: _default_
  drop: []
  keep: []
  group: null
  history: null
  time: null
  day_first: null
  day_starts: null
  columns: []
  decimal: null

protocol:
  name: null
  test_size: _default_
  validation_size: _default_
  calibration_size: _default_
  frequent_share: _default_
  sample_rows: _default_
  paper_deduplicates: _default_
  paper_balances_first: _default_

preprocessing:
  name: null
  encoding: _default_
  window: null
  window_as: _default_

balancer:
  name: null

selector:
  name: null
  objective: _default_
  keep_classes: _default_
  ranked_start: _default_
  evaluations: ${budget.subsets}
  rows: ${budget.search_rows}
  scorer: knn
  neighbours: _default_
  visits: ${budget.subset_visits}
  size_weight: _default_
  max_features: _default_
  population: _default_

tuner:
  name: null
  objective: _default_
  evaluations: ${budget.candidates}
  rows: ${budget.search_rows}
  visits: ${budget.candidate_visits}
  population: _default_

model:
  name: null
  units: _default_
  batch_size: _default_
  epochs: _default_
  visits: ${budget.visits}
  patience: _default_
  max_rows: _default_
  step_width: _default_
  bins: _default_
  rule: _default_
  class_weight: _default_
  offsets: _default_
  space: {}

budget:
  name: null

stress:
  flipped_labels: 0
  padding: 0
  delay: 0

study:
  seeds: 10
  baselines: true
  plans: {}
  methods: []

# The dataset that `protocol.target` names.
target: null

# What an experiment's paper reports, and values that an experiment looks up by dataset or task.
published: null
recipe: null
