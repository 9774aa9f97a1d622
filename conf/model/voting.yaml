# Weighted soft vote of a perceptron, a random forest and KNN (DTO-WOA)
_target_: idsbench.models.voting.Voting
rule: soft
network_weight: 1.0
forest_weight: 1.0
knn_weight: 1.0
learning_rate: 0.02
dropout: 0.2
depth: 32
neighbours: 5
# Each choice fits one member once; weights refit nothing.
space:
  network_weight: {low: 0.0, high: 1.0}
  forest_weight: {low: 0.0, high: 1.0}
  knn_weight: {low: 0.0, high: 1.0}
  units: {choices: [32, 64, 128]}
  depth: {choices: [8, 16, 32]}
  neighbours: {choices: [3, 5, 9, 15]}
