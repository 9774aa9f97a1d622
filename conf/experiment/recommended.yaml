# @package _global_
# Our own detector: boosted trees, with a false-alarm budget and novelty on binary tasks
defaults:
  - override /model: lightgbm
