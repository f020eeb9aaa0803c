"""A fit: lazy exact quantities, the view that rounds them once, and the printed summary."""
