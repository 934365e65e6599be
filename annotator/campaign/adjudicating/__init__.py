"""Settling differences as gold."""
