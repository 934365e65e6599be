"""Agreement, statistics and search over a project's submissions."""
