"""Small problems with answers that can be worked by hand."""

import numpy as np

from refimpl.suite.case import Case

# Sxx = Syy = 10 and Sxy = 8 about the means (3, 3): the line is 0.6 + 0.8 x, and r = 0.8.
LINE = Case(x=np.arange(1.0, 6)[:, None], y=np.array([1.0, 3, 2, 5, 4]), new_x=np.array([[10.0]]), tier="textbook")
