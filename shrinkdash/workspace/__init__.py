"""What a user has open: comparisons, their files and picks, and the settings."""
