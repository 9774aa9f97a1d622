"""The run folder: write, read, resume, and the saved detector."""
