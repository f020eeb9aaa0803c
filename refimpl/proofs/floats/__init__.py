"""One file a way in which a true formula fails in floating point. Each has the suite find the failure."""
