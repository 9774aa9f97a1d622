# A model that is killed, or never ends
_target_: odd_model.Odd
fate: ''
