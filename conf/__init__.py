"""The packaged Hydra configuration: one folder per group."""
