"""Tables and model formulas, turned into the exact columns that a fit is made of."""
