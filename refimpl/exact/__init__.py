"""Exact numbers, cross-products, solving, tails and rounding. This layer knows no statistics."""
