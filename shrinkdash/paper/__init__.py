"""Song (2020), runnable: its simulation studies, its curves and its Gibbs sampler."""
