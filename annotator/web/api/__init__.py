"""The JSON API."""

from flask import Blueprint

views = Blueprint("api", __name__)
