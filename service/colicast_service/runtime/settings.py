"""How `colicast serve` runs. Each field is a flag and a COLICAST_* variable."""

import re

from pydantic import BaseModel, Field, field_validator

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?")
_DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")
_PREFIX = re.compile(r"(/[A-Za-z0-9._~-]+)*")


class Settings(BaseModel):
    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8000, ge=0, le=65535, description="The port. 0 takes a free one.")
    workers: int = Field(1, ge=1, description="How many processes answer requests.")
    access_log: bool = Field(True, description="Log each request, without its content.")
    allowed_hosts: str = Field(
        "",
        description="Names, with commas between, that a request's Host may be besides localhost "
        "or an IP address. Unless given, Host is checked only on loopback.",
    )
    allowed_origins: str = Field(
        "",
        description="Sites, with commas between, whose pages may call the API from a browser, "
        "such as https://app.vets.example.",
    )
    root_path: str = Field("", description="The prefix that a proxy strips, such as /colicast.")

    @property
    def hosts(self) -> list[str]:
        return _listed(self.allowed_hosts)

    @property
    def origins(self) -> list[str]:
        return _listed(self.allowed_origins)

    @field_validator("allowed_origins")
    @classmethod
    def _as_browsers_send_them(cls, given: str) -> str:
        origins = [_DEFAULT_PORT.sub(r"\1\2", site.rstrip("/")) for site in _listed(given)]
        if not all(map(_ORIGIN.fullmatch, origins)):
            raise ValueError("name each site in full and with no path, as in https://vets.example")
        return ",".join(origins)

    @field_validator("root_path")
    @classmethod
    def _as_a_prefix(cls, given: str) -> str:
        prefix = f"/{given.strip('/')}".rstrip("/")
        if not _PREFIX.fullmatch(prefix):
            raise ValueError("give a path of letters, digits and . _ ~ -, such as /colicast")
        return prefix


def _listed(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()
