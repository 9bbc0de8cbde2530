"""Whether a list holds up in other samples, and how many it would take."""
