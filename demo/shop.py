"""A small shop on loopback: a sign-in form, and behind it a table of orders."""

import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

EMAIL = "customer@shop.test"

SIGN_IN = """<!doctype html><title>Sign in</title><h1>Corner Shop</h1>
<form method="post">
  <label>Email <input name="email"></label>
  <label>Password <input name="password" type="password"></label>
  <button>Sign in</button>
</form>"""

ORDERS = """<!doctype html><title>Orders</title><h1>Your orders</h1>
<table>
  <caption>Orders</caption>
  <tr><th>Order<th>Item<th>Quantity<th>Price
  <tr><td rowspan="2">1041<td>Green tea, 250 g<td>2<td>13.80
  <tr><td>Teapot<td>1<td>24.00
  <tr><td>1057<td>Oat biscuits<td>3<td>7.35
  <tr><td colspan="3">Total<td>45.15
</table>"""


class Shop(ThreadingHTTPServer):
    """Serves from the moment it is made, and keeps the path of each request."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Visit)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.password = secrets.token_urlsafe(12)
        self.cookie = f"session={secrets.token_hex(12)}"
        self.requests: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Visit(BaseHTTPRequestHandler):
    server: Shop

    def do_GET(self) -> None:
        self.server.requests.append(self.path)
        page = ORDERS if self.server.cookie in self.headers.get("Cookie", "") else SIGN_IN
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page.encode())

    def do_POST(self) -> None:
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(303)
        if form == {"email": [EMAIL], "password": [self.server.password]}:
            self.send_header("Set-Cookie", f"{self.server.cookie}; HttpOnly")
        self.send_header("Location", "/orders")
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Keeps the terminal for the demo."""
