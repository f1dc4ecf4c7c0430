"""A proxy on loopback that passes requests to a test's S3 server, or fails the ones it is told."""

import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def _pass_on(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))

        def forward():
            bucket = HTTPConnection("127.0.0.1", self.server.bucket_port, timeout=30)
            bucket.request(self.command, self.path, body, dict(self.headers))
            with bucket.getresponse() as answer:
                result = answer.status, dict(answer.headers), answer.read()
            bucket.close()
            return result

        status, headers, content = self.server.rule(self.command, self.path, forward)
        self.send_response_only(status)
        headers.pop("Transfer-Encoding", None)
        for header in (headers | {"Content-Length": len(content)}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PUT = do_POST = do_DELETE = _pass_on


def passing(_method, _path, forward):
    return forward()


def s3_error(status, code):
    body = f'<?xml version="1.0"?>\n<Error><Code>{code}</Code><Message>So it is.</Message></Error>'
    return status, {}, body.encode()


@contextmanager
def faulty_proxy(bucket_port):
    """Yield a server whose `rule(method, path, forward)` makes each answer."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as proxy:
        proxy.bucket_port, proxy.rule = bucket_port, passing
        threading.Thread(target=proxy.serve_forever, args=[0.02]).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
