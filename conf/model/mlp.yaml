# A perceptron with two hidden layers
_target_: idsbench.models.feedforward.MLP
learning_rate: _default_
dropout: _default_
space:
  learning_rate: {low: 0.002, high: 0.06, log: true}
  units: {low: 16, high: 128, log: true, integer: true}
  dropout: {low: 0.0, high: 0.5}
  batch_size: {choices: [64, 128, 256, 512]}
