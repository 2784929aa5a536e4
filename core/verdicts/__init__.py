"""How a run ended and why, and the fixes that were seen to work."""
