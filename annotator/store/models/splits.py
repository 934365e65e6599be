"""How a project's pages are drawn into splits."""
