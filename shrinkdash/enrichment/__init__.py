"""Gene sets: read from a GMT file, matched with a study's genes, ranked, and tested where there are samples."""
