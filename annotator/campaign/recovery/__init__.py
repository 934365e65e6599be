"""Backups, restoring, and moving an installation to another database."""
