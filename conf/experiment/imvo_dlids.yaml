# @package _global_
# IMVO-DLIDS: chaotic WOA selects features for a BiGRU that MVO tunes
defaults:
  - override /dataset: cicids2017
  - override /preprocessing: zscore
  - override /selector: clswoa
  - override /tuner: mvo
  - override /model: bigru

dataset:
  task: multiclass
protocol:
  test_size: 0.3
model:
  step_width: null
tuner:
  objective: error
selector:
  objective: error
  keep_classes: false
  ranked_start: false
  scorer: model
  evaluations: ${budget.model_subsets}
  # The paper maximises accuracy + 0.001 * (1 - share of features), which ranks subsets as this does.
  size_weight: 0.000999

published:
  system: IMVO-DLIDS
  title: Hyperparameter Tuned Deep Learning Enabled Intrusion Detection on Internet of Everything Environment
  method: {selector: clswoa, tuner: mvo, model: bigru}
  note: The accuracy is probably one-vs-rest. Precision and recall are swapped in one place. The paper keeps 47 of 80 features.
  claims:
    - {dataset: cicids2017, test_size: 0.3, called: accuracy, metric: mean_ovr_accuracy, value: 0.9971}
    - {dataset: cicids2017, test_size: 0.3, called: precision, metric: macro_precision, value: 0.9008}
    - {dataset: cicids2017, test_size: 0.3, called: recall, metric: macro_recall, value: 0.8301}
    - {dataset: cicids2017, test_size: 0.3, called: F-score, metric: macro_f1, value: 0.8617}
  baselines:
    - {name: KODE, model: kode, metric: accuracy, value: 0.8851}
