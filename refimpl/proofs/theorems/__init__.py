"""One file a theorem. Each defines SECTION, and the book finds it by itself."""
