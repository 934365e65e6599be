"""Page in, tree out, with no database."""
