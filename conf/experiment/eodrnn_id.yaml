# @package _global_
# EODRNN-ID: EO selects features for two LSTM layers that ChOA tunes
defaults:
  - override /dataset: nsl_kdd
  - override /preprocessing: minmax
  - override /selector: eo
  - override /tuner: choa
  - override /model: drnn

dataset:
  task: binary
  rows_per_class: ${oc.select:recipe.rows_per_class.${dataset.name},null}
selector:
  objective: error
  keep_classes: false
  ranked_start: false
tuner:
  objective: error
model:
  step_width: null
recipe:
  rows_per_class: {cicids2017: 50000, cicids2017_corrected: 50000}

published:
  system: EODRNN-ID
  title: An equilibrium optimizer with deep recurrent neural networks enabled intrusion detection in secure cyber-physical systems
  method: {selector: eo, tuner: choa, model: drnn}
  note: The paper's accuracy and AUC are both balanced accuracy. It splits KDDTrain+ and never scores KDDTest+.
  claims:
    - {dataset: nsl_kdd, test_size: 0.2, called: accuracy, metric: balanced_accuracy, value: 0.9739}
    - {dataset: nsl_kdd, test_size: 0.2, called: F-score, metric: macro_f1, value: 0.974}
    - {dataset: nsl_kdd, test_size: 0.3, called: accuracy, metric: balanced_accuracy, value: 0.9844}
    - {dataset: nsl_kdd, test_size: 0.3, called: F-score, metric: macro_f1, value: 0.9847}
    - {dataset: cicids2017, test_size: 0.2, called: accuracy, metric: balanced_accuracy, value: 0.9928}
    - {dataset: cicids2017, test_size: 0.2, called: F-score, metric: macro_f1, value: 0.9927}
    - {dataset: cicids2017, test_size: 0.3, called: accuracy, metric: balanced_accuracy, value: 0.9826}
    - {dataset: cicids2017, test_size: 0.3, called: F-score, metric: macro_f1, value: 0.9826}
  baselines:
    - {name: XAIID-SCPS, model: null, metric: accuracy, value: 0.9887}
    - {name: FURIA, model: null, metric: accuracy, value: 0.9814}
    - {name: GSAE, model: null, metric: accuracy, value: 0.9763}
    - {name: AE-RF, model: ae_rf, metric: accuracy, value: 0.9762}
    - {name: Forest-PA, model: forest_pa, metric: accuracy, value: 0.9672}
    - {name: WiSARD, model: wisard, metric: accuracy, value: 0.9664}
    - {name: LIB-SVM, model: svm, metric: accuracy, value: 0.9657}
