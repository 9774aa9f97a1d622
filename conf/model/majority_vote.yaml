# Unweighted majority of a perceptron, a random forest and KNN, a baseline
_target_: idsbench.models.voting.Voting
rule: majority
depth: _default_
neighbours: _default_
space:
  units: {choices: [32, 64, 128]}
  depth: {choices: [8, 16, 32]}
  neighbours: {choices: [3, 5, 9, 15]}
