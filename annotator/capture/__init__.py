"""A source in, a frozen snapshot and its layout out."""
