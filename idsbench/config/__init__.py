"""From overrides to checked settings. Only this package imports Hydra."""
