# DTO-WOA with its baselines and controls, under paper and strict
plans:
  dto_woa:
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
    # The same vote, weighted by rival optimisers.
    rivals: [tuner=pso, tuner=gwo, tuner=ga, tuner=woa]
    baselines: [mlp, random_forest, knn, majority_vote]
