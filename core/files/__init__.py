"""What LossLab writes to disk, and reads back."""
