"""A web site on loopback, for capturing."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site:
    def __init__(self, host="127.0.0.1"):
        self.routes = {}
        self.requests = []
        self.headers = []
        self.linger = lambda: None
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                site.headers.append(self.headers)
                route = site.routes.get(self.path, (404, {"Content-Type": "text/html"}, b"<h1>Not here</h1>"))
                status, headers, body = route() if callable(route) else route
                with suppress(OSError):
                    self.send_response(status)
                    for name, value in {"Content-Length": str(len(body)), **headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)
                site.linger()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer((host, 0), Handler)
        self.port = self._server.server_port
        self.origin = f"http://{host}:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def put(self, path, body="", media_type="text/html; charset=utf-8", status=200, **headers):
        """Serve something, and return its URL."""
        headers = {"Content-Type": media_type, **{k.replace("_", "-"): v for k, v in headers.items()}}
        self.routes[path] = status, headers, body.encode() if isinstance(body, str) else body
        return self.origin + path

    def close(self):
        self._server.shutdown()
        self._server.server_close()
