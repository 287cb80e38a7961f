"""A scripted HTTP server on loopback, which stands in for hosted APIs."""

import base64
import json
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Seen:
    """A request as the server received it."""

    method: str
    path: str
    headers: dict
    body: dict | None

    @property
    def prompt(self):
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)

    @property
    def images(self):
        content = self.body["messages"][-1]["content"]
        parts = [] if isinstance(content, str) else [part for part in content if part["type"] != "text"]
        encoded = (part["source"]["data"] if "source" in part else part["image_url"]["url"] for part in parts)
        return [base64.b64decode(text.rpartition(",")[2]) for text in encoded]


@dataclass
class Response:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_off: bool = False
    """Close the connection halfway through the body."""


RESET = Response(status=0)


def completion(text, finish="stop", usage=None, **message):
    """An OpenAI chat completion."""
    return {
        "model": "served-model",
        "choices": [
            {"index": 0, "message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
        ],
        "usage": usage or {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def error(status, message="", headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


class Server(ThreadingHTTPServer):
    """`script(seen)` answers each POST with a reply's text, a JSON body or a Response; `on_get` answers the rest."""

    request_queue_size = 512

    def __init__(self, script, on_get=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script if callable(script) else lambda seen: script
        self.on_get = on_get or (lambda seen: error(404))
        self.posts = []
        self.gets = []
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.spec = f"openai:model@{self.address}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients are killed on purpose, so a broken connection is no news."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        content = self.rfile.read(size)
        if len(content) < size:
            raise ConnectionResetError
        is_json = "json" in self.headers.get("Content-Type", "")
        self._serve(self.server.posts, self.server.script, json.loads(content) if is_json else content)

    def do_GET(self):
        self._serve(self.server.gets, self.server.on_get, None)

    do_HEAD = do_GET

    def _serve(self, log, script, body):
        seen = Seen(self.command, self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        log.append(seen)
        response = script(seen)
        if not isinstance(response, Response):
            response = Response(completion(response) if isinstance(response, str) else response)
        self.close_connection = response is RESET or response.cut_off
        if response is RESET:
            return
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content[: len(content) // 2] if response.cut_off else content)

    def log_message(self, *arguments):
        pass
