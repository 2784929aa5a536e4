"""The window. Private: programs should use `losslab.core`."""
