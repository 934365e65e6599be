"""Figures from plain trees."""
