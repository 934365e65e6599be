"""The web door. A view validates, calls a service and presents."""
