# A weightless network of lookup tables, a baseline
_target_: idsbench.models.wisard.WiSARD
thermometer_bits: _default_
address_bits: _default_
space:
  thermometer_bits: {low: 4, high: 64, log: true, integer: true}
  address_bits: {low: 6, high: 16, log: true, integer: true}
