"""Several comparisons at once: their shared noise, joint shrinkage, and where they differ."""
