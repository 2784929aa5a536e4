"""What the recipe and the app both lean on: checks, floating-point care and plumbing."""
