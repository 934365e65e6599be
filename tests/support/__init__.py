"""Helpers for the tests: real servers on loopback, and trees written in a few lines."""
