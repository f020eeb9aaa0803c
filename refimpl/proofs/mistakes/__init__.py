"""One file a common mistake. Each is refuted on a bundled table that shows it clearly."""
