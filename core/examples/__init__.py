"""Classes to open in the window, written as a student would write them."""
