"""A person's work on a page, and what it starts from."""
