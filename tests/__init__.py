import main  # noqa: F401 (it gives the checkout its import name, losslab)
