"""The learning methods, and the solver that runs pymoo algorithms for them."""
