"""Datasets in and out: import, export, releases and archives."""
