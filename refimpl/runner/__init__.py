"""Reach a subject, run the cases, shrink the failures and record the results."""
