"""Load a server on loopback with wrk, for a fixed time."""

import json
import subprocess
import tempfile
from typing import NamedTuple

_SCRIPT = """
local requests, sent = {}, 0
function init(args)
  for line in io.lines(args[1]) do
    local length, hex = line:match("(%d+) (.*)")
    local body = hex:gsub("..", function(byte) return string.char(tonumber(byte, 16)) end)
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
    with tempfile.NamedTemporaryFile("w") as script, tempfile.NamedTemporaryFile("w") as bodies:
        print(_SCRIPT, file=script, flush=True)
        lines = (f"{length} {body.hex()}" for body, length in map(encoded, requests))
        print(*lines, sep="\n", file=bodies, flush=True)
        settings = [
            "-t1",
            f"-c{connections}",
            f"-d{seconds}s",
            "--timeout",
            "30s",
            "-s",
            script.name,
        ]
        command = ["taskset", "-c", cores, "wrk", *settings, server.url + path, "--", bodies.name]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return Load(*json.loads(output.splitlines()[-1]))
