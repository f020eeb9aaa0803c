"""The textbook: one short function for each formula, on exact numbers.

Nothing here rounds, checks or caches. Every function takes vectors as well as numbers, entry by entry.
"""
