"""What the recipe leans on: checks, divergence, floating-point care and parameters."""
