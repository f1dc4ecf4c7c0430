"""Load a server on loopback with wrk, for a fixed time."""

import json
import subprocess
import tempfile
from typing import NamedTuple

_SCRIPT = """
local requests, sent = {}, 0
function init(args)
  local file = io.open(args[1], "rb")
  for line in file:lines() do
    local length, size = line:match("(%d+) (%d+)")
    local body = file:read(tonumber(size))
    local headers = {["Content-Type"] = "application/json"}
    if length ~= "0" then headers["Inference-Header-Content-Length"] = length end
    table.insert(requests, wrk.format("POST", nil, headers, body))
  end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
function done(summary, latency)
  local e = summary.errors
  print(string.format("[%d, %f, %f, %f, %d]",
    summary.requests, summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000,
    e.connect + e.read + e.write + e.status))
end
"""


class Load(NamedTuple):
    requests: int
    per_second: float
    median_ms: float
    p99_ms: float
    failed: int


def encoded(request):
    """A request is JSON, or JSON and a binary tensor. Return its body and the tensor's start."""
    document, tensor = request if isinstance(request, tuple) else (request, b"")
    text = json.dumps(document, separators=(",", ":")).encode()
    return text + tensor, len(text) if tensor else 0


def load(server, path, requests, connections, seconds, cores="1"):
    with tempfile.NamedTemporaryFile("w") as script, tempfile.NamedTemporaryFile() as bodies:
        print(_SCRIPT, file=script, flush=True)
        for body, length in map(encoded, requests):
            bodies.write(b"%d %d\n%b" % (length, len(body), body))
        bodies.flush()
        settings = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "-s", script.name]
        command = ["taskset", "-c", cores, "wrk", *settings, server.url + path, "--", bodies.name]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return Load(*json.loads(output.splitlines()[-1]))
