"""Minimisers over a box, behind ask/tell. Any of them serves as a selector or as a tuner."""
