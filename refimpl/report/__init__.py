"""Pages and tables, drawn from results alone."""
