# Harris hawks with elite fractional-derivative mutation (MM-WMVEDL)
_target_: idsbench.optimizers.hho_efdm.HHOEFDM
levy_scale: _default_
order: _default_
memory: _default_
