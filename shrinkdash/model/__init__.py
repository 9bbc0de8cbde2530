"""Numbers in, numbers out: priors, quadrature, posteriors and samplers."""
