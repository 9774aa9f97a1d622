# Estimation of distribution, a control
defaults:
  - /selector/eda@_here_
