"""Whether the server can do its work, for a monitor."""

from flask import Blueprint

views = Blueprint("health", __name__)
