"""The stages of one run, which `stages` shows in order, and its typed result."""
