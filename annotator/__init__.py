"""Annotate the discourse structure of web pages under the WebDP schema."""
