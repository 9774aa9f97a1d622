# @package _global_
# DTO-WOA: the hybrid selects features and weighs a vote of three classifiers, after LSH-SMOTE
defaults:
  - override /dataset: rpl_cooja
  - override /preprocessing: minmax
  - override /balancer: lsh_smote
  - override /selector: dto_woa
  - override /tuner: dto_woa
  - override /model: voting

dataset:
  task: binary
  note: ${oc.select:recipe.note.${dataset.name},"This is not the DTO-WOA paper's data, RPL-NIDDS17."}
protocol:
  paper_deduplicates: true
  paper_balances_first: true
selector:
  objective: error
  keep_classes: false
  ranked_start: false
tuner:
  # The paper weighs its vote by squared error.
  objective: ${oc.select:recipe.objective.${model.name},error}
  # Trying weights refits no member, so it is as cheap as trying a subset.
  evaluations: ${oc.select:recipe.evaluations.${model.name},${budget.candidates}}
recipe:
  objective: {voting: brier, majority_vote: brier}
  evaluations:
    voting: ${budget.subsets}
  note:
    rpl_nidds17: The RPL-NIDDS17 preset is untried. Check its columns with `idsbench data audit`.

published:
  system: DTO-WOA
  title: Voting Classifier and Metaheuristic Optimization for Network Intrusion Detection
  method: {selector: dto_woa, tuner: dto_woa, model: voting}
  note: On the paper's data, always answering "normal" scores 92.84% before balancing. It states no split ratio.
  claims:
    - {dataset: rpl_nidds17, test_size: null, called: accuracy, metric: accuracy, value: 0.951}
    - {dataset: rpl_nidds17, test_size: null, called: AUC, metric: auc, value: 0.99}
  baselines:
    - {name: Majority vote, model: majority_vote, metric: auc, value: 0.974}
