# IMVO-DLIDS with its baselines and controls, under paper and strict
plans:
  imvo_dlids:
    settings:
      - protocol=paper
      - protocol=strict
    # The system, then its controls.
    arms:
      - ""
      - selector=none
      - selector=random_search tuner=random_search
      - tuner=none
      - selector=none tuner=none model=lightgbm
    baselines: [kmeans, em, one_class_svm, dbscan, kode]
