# EODRNN-ID with its baselines and controls, on both datasets and at both split ratios
plans:
  eodrnn_id:
    settings:
      - dataset=nsl_kdd protocol=paper protocol.test_size=0.2
      - dataset=nsl_kdd protocol=paper protocol.test_size=0.3
      - dataset=nsl_kdd protocol=strict
      - dataset=cicids2017 protocol=paper protocol.test_size=0.2
      - dataset=cicids2017 protocol=paper protocol.test_size=0.3
      - dataset=cicids2017 protocol=strict
    # The system, then its controls.
    arms:
      - ""
      - selector=none
      - selector=random_search tuner=random_search
      - tuner=none
      - selector=none tuner=none model=lightgbm
    baselines: [ae_rf, forest_pa, wisard, svm]
