# @package _global_
# MM-WMVEDL: HHO-EFDM selects features for a vote of GRU, ELM and BiLSTM
defaults:
  - override /dataset: cicids2017
  - override /preprocessing: minmax
  - override /selector: hho_efdm
  - override /model: ensemble

dataset:
  task: multiclass
  rows: 350000
protocol:
  test_size: 0.3
selector:
  objective: error
  keep_classes: false
  ranked_start: false
tuner:
  objective: error
model:
  step_width: null
  rule: majority
  bins: null
  offsets: false

published:
  system: MM-WMVEDL
  title: Modified Metaheuristics with Weighted Majority Voting Ensemble Deep Learning Model for Intrusion Detection System
  method: {selector: hho_efdm, tuner: none, model: ensemble}
  note: The headline is a mean of seven one-vs-rest accuracies. The paper uses 350,000 rows and keeps 33 of 77 features.
  claims:
    - {dataset: cicids2017, test_size: 0.3, called: accuracy, metric: mean_ovr_accuracy, value: 0.9967}
    - {dataset: cicids2017, test_size: 0.3, called: implied, metric: accuracy, value: 0.9883}
    - {dataset: cicids2017, test_size: 0.3, called: F-score, metric: macro_f1, value: 0.9883}
    - {dataset: cicids2017, test_size: 0.3, called: MCC, metric: mcc, value: 0.9863}
  baselines:
    - {name: CNN, model: cnn, metric: accuracy, value: 0.9541}
    - {name: LSTM, model: lstm, metric: accuracy, value: 0.9789}
    - {name: CNN-GRU, model: cnn_gru, metric: accuracy, value: 0.9882}
    - {name: CNN-LSTM, model: cnn_lstm, metric: accuracy, value: 0.9871}
    - {name: KELM, model: kelm, metric: accuracy, value: 0.9812}
