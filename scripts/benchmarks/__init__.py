"""Speed and memory beside the peers. Run `scripts/benchmark`."""
