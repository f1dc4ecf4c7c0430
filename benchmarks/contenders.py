"""The servers that `servers` compares: how each is installed, started, asked and understood."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from tests.harness import COLICAST, ROOT, Server, free_port
from tests.horses import as_values, by_name

PEERS = ROOT / "benchmarks" / "peers"
ENVIRONMENTS = ROOT / ".tools" / "peers"
PACKAGES = {
    "fastapi": ["fastapi==0.170.10", "uvicorn==0.58.0"],
    "mlserver": ["mlserver==1.7.1", "mlserver-sklearn==1.7.1"],
    "bentoml": ["bentoml==1.4.40"],
    "litserve": ["litserve==0.2.19", "pyzmq"],
    "mlflow": ["mlflow==3.19.0"],
}
BATCH = 32


@dataclass(frozen=True)
class Form:
    """One way to ask: the path, rows -> request, and answer -> probabilities of survival."""

    path: str
    request: Callable
    probabilities: Callable = lambda answer: answer
    takes: str = "values"
    """Or "names". A peer has a model for each."""


@dataclass(frozen=True)
class Contender:
    name: str
    command: str
    forms: dict[str, Form]
    environment: str | None = None
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def batches(self):
        return self.name.endswith("batching")

    def start(self, folder, cores):
        programs = (
            ENVIRONMENTS / self.environment / "bin" if self.environment else Path(COLICAST).parent
        )
        port = free_port()
        variables = {
            "PATH": f"{programs}:{os.environ['PATH']}",
            "PYTHONPATH": os.pathsep.join(filter(None, [str(PEERS), os.getenv("PYTHONPATH")])),
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "1",
            "DO_NOT_TRACK": "true",
            "BATCH": str(BATCH if self.batches else 1),
            **{
                name: value.format(port=port, spare=free_port())
                for name, value in self.variables.items()
            },
        }
        command = ["taskset", "-c", cores, *self.command.format(port=port, peers=PEERS).split()]
        return Server(command, port, variables, cwd=folder / (self.environment or "."))


def _rows(values):
    return [as_values(row) for row in values]


def _tensor(values, **more):
    data = [value for row in _rows(values) for value in row]
    tensor = {"name": "findings", "shape": [len(values), 21], "datatype": "FP64", "data": data}
    return {"inputs": [tensor], **more}


def _binary_tensor(values, **more):
    tensor = {"name": "findings", "shape": [len(values), 21], "datatype": "FP64"}
    return {"inputs": [tensor], **more}, np.nan_to_num(values[:, :21]).astype("<f8").tobytes()


def _first_output(answer):
    return answer["outputs"][0]["data"]


def _survival(answer):
    return [horse["survival_probability"] for horse in answer.get("predictions", [answer])]


_VALUES = Form("/predict", lambda values: {"instances": _rows(values)})
_NAMES = Form("/by_name", lambda values: {"instances": list(map(by_name, values))}, takes="names")


def _our_forms(query, **outputs):
    ours = {"path": f"/predict{query}", "probabilities": _survival}
    return {
        "21 values": replace(_VALUES, **ours),
        "by name": replace(_NAMES, **ours),
        "/v2": Form("/v2/models/colic/infer", partial(_tensor, **outputs), _first_output),
        "/v2 binary": Form(
            "/v2/models/colic/infer", partial(_binary_tensor, **outputs), _first_output
        ),
    }


_PLAIN = {"": _VALUES}
_BOTH = {"": _VALUES, "by name": _NAMES}
_MLSERVER = {
    "": Form(
        "/v2/models/colic/infer",
        lambda values: _tensor(values, outputs=[{"name": "predict_proba"}]),
        lambda answer: _first_output(answer)[1::2],
    )
}
_MLSERVER_SETTINGS = {
    "MLSERVER_HOST": "127.0.0.1",
    "MLSERVER_HTTP_PORT": "{port}",
    "MLSERVER_GRPC_PORT": "{spare}",
    "MLSERVER_PARALLEL_WORKERS": "0",
    "MLSERVER_DEBUG": "false",
    "MLSERVER_GZIP_ENABLED": "false",
    "MLSERVER_METRICS_ENDPOINT": "",
}
_MLFLOW = {
    "": Form("/invocations", _VALUES.request, lambda answer: [p[1] for p in answer["predictions"]])
}
_UVICORN = "--port {port} --no-access-log --log-level warning"
_BENTOML = "bentoml serve bentoml_peer:Colic --host 127.0.0.1 --port {port} --quiet"
_LITSERVE = "python {peers}/litserve_peer.py {port}"

OURS = Contender(
    "Colicast",
    "colicast serve --store store --port {port}",
    _our_forms("?fields=survival_probability", outputs=[{"name": "survival_probability"}]),
)
FULL_ANSWERS = _our_forms("")
CEILING = Contender("Bare ASGI app", f"uvicorn bare_asgi:app --lifespan off {_UVICORN}", _PLAIN)
OTHERS = [
    Contender("FastAPI", f"uvicorn fastapi_peer:app {_UVICORN}", _BOTH, "fastapi"),
    Contender("MLServer", "mlserver start plain", _MLSERVER, "mlserver", _MLSERVER_SETTINGS),
    Contender(
        "MLServer, batching", "mlserver start batching", _MLSERVER, "mlserver", _MLSERVER_SETTINGS
    ),
    Contender("BentoML", _BENTOML, _BOTH, "bentoml"),
    Contender("BentoML, batching", _BENTOML, _PLAIN, "bentoml"),
    Contender(
        "LitServe", _LITSERVE, _BOTH | {"by name": replace(_NAMES, path="/predict")}, "litserve"
    ),
    Contender("LitServe, batching", _LITSERVE, _PLAIN, "litserve"),
    Contender(
        "MLflow",
        "mlflow models serve -m mlflow-model --env-manager local -p {port} -w 1",
        _MLFLOW,
        "mlflow",
        {"UVICORN_ACCESS_LOG": "false"},
    ),
]


def prepare(folder, cases):
    """Install each peer once, in an environment of its own, and fit its model."""
    for name, packages in PACKAGES.items():
        python = ENVIRONMENTS / name / "bin" / "python"
        if not (installed := ENVIRONMENTS / name / "installed").exists():
            subprocess.run([sys.executable, "-m", "venv", ENVIRONMENTS / name], check=True)
            # pip gives up on MLServer's dependencies, which uv resolves.
            install = [sys.executable, "-m", "uv", "pip", "install", "-q", "--python", python]
            wanted = [*packages, "scikit-learn==1.9.1", "uvloop", "httptools"]
            subprocess.run([*install, "--compile-bytecode", *wanted], check=True)
            installed.touch()
        (work := folder / name).mkdir()
        np.save(work / "x.npy", np.nan_to_num(cases.values[:, :21]))
        np.save(work / "y.npy", cases.lived)
        (work / "horses.json").write_text(json.dumps(list(map(by_name, cases.values))))
        subprocess.run(
            [python, PEERS / "pipeline.py", name], cwd=work, check=True, capture_output=True
        )

    batching = {"max_batch_size": BATCH, "max_batch_time": 0.002}
    for name, settings in {"plain": {}, "batching": batching}.items():
        (work := folder / "mlserver" / name).mkdir()
        shutil.copy(work.parent / "model.joblib", work)
        settings = settings | {"name": "colic", "implementation": "mlserver_sklearn.SKLearnModel"}
        (work / "model-settings.json").write_text(json.dumps(settings))
