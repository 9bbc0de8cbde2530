"""Exact Bayesian shrinkage of z-scores."""
