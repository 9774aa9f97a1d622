# Weighted soft vote of a perceptron, a random forest and KNN (DTO-WOA)
_target_: idsbench.models.voting.Voting
network_weight: _default_
forest_weight: _default_
knn_weight: _default_
learning_rate: _default_
dropout: _default_
depth: _default_
neighbours: _default_
# Each choice fits one member once; weights refit nothing.
space:
  network_weight: {low: 0.0, high: 1.0}
  forest_weight: {low: 0.0, high: 1.0}
  knn_weight: {low: 0.0, high: 1.0}
  units: {choices: [32, 64, 128]}
  depth: {choices: [8, 16, 32]}
  neighbours: {choices: [3, 5, 9, 15]}
