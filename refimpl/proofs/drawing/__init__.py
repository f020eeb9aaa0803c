"""Figures, as small inline SVG that the style sheet colours and that stays legible on a phone."""
