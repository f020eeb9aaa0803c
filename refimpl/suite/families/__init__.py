"""The recipes of the corpus. A change to any case's bits needs a new `corpus.VERSION`."""
