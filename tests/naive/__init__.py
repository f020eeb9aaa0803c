"""A second oracle: slow, plain, on Fraction and mpmath. It imports nothing from refimpl."""
