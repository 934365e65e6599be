"""The list of pages, what is done to many at once, and progress."""
