"""Worked sections as a page, as a notebook's cell and as text for a terminal."""
