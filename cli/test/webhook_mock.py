"""A webhook on loopback: webhook_mock.py FOLDER

It prints its port, and appends each body that it takes to FOLDER/posts as one line. While
FOLDER/down exists it refuses them, and while FOLDER/hold exists it takes them but does not answer.
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

folder = Path(sys.argv[1])


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        down = (folder / "down").exists()
        if not down:
            body.update(path=self.path, key=self.headers["Idempotency-Key"])
            with open(folder / "posts", "a") as posts:
                print(json.dumps(body), file=posts)
        while (folder / "hold").exists():
            time.sleep(0.02)
        self.send_response(503 if down else 204)
        self.end_headers()

    def log_message(self, *_):
        pass


server = HTTPServer(("127.0.0.1", 0), Hook)
print(server.server_port, flush=True)
server.serve_forever()
