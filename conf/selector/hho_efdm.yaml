# Harris hawks with elite fractional-derivative mutation (MM-WMVEDL)
_target_: idsbench.optimizers.hho_efdm.HHOEFDM
levy_scale: 1.0
order: 0.4
memory: 4
