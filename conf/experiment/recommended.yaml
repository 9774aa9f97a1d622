# @package _global_
# Our own detector: a blend of trees and perceptrons, with a window, or a false-alarm budget and novelty
defaults:
  - override /model: blend

preprocessing:
  encoding: one_hot
  window: ${dataset.history}

# Naming known attacks is best left to the model, and a few groups of ordered rows are too few to calibrate
# on. So only a binary task on unordered rows gets thresholds. docs/detectors.md says how this was chosen.
false_alarm_budget: ${oc.select:recipe.${dataset.task}.history_${dataset.history}.false_alarm_budget,null}
novelty: ${oc.select:recipe.${dataset.task}.history_${dataset.history}.novelty,false}
novelty_share: 0.7
recipe:
  binary:
    history_None: {false_alarm_budget: 0.025, novelty: true}
