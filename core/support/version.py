"""The version of LossLab."""

VERSION = "1.2.0"
