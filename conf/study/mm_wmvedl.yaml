# MM-WMVEDL with its baselines and controls, under paper and strict
plans:
  mm_wmvedl:
    settings:
      - protocol=paper
      - protocol=strict
    # The system, then its controls.
    arms:
      - ""
      - selector=none
      - selector=random_search
      - selector=none tuner=none model=lightgbm
    baselines: [cnn, lstm, cnn_gru, cnn_lstm, kelm]
