"""Dividing pages into train, dev and test."""
