"""The web door. A view validates, calls a service and presents."""

import sys

# Flask-WTF would import Babel at start, for translations of its forms, which are not used here.
sys.modules.setdefault("flask_wtf.i18n", None)  # type: ignore[arg-type]
