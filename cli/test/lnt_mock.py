#!/usr/bin/env python3
"""Serves the files of a folder as an LNT instance would its replies, on the loopback address.

    lnt_mock.py FOLDER PORT_FILE

The reply to /a/b is FOLDER/a/b.reply, with the status in FOLDER/a/b.status if there is one.
Each request is appended to FOLDER/requests.
"""
import http.server
import pathlib
import sys

folder = pathlib.Path(sys.argv[1])


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        with open(folder / "requests", "a") as requests:
            print(self.path, self.headers.get("Authorization", "-"), file=requests)
        name = self.path.strip("/") or "index"
        reply, status = folder / f"{name}.reply", folder / f"{name}.status"
        body = reply.read_bytes() if reply.exists() else b'{"msg": "The page does not exist."}'
        usual = 200 if reply.exists() else 404
        self.send_response(int(status.read_text()) if status.exists() else usual)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
pathlib.Path(sys.argv[2]).write_text(str(server.server_port))
server.serve_forever()
