# Harris hawks with elite fractional-derivative mutation (MM-WMVEDL)
defaults:
  - /selector/hho_efdm@_here_
