"""What a section is made of, and how it is checked on a table."""
