"""How `colicast serve` runs. Each field is a flag and a COLICAST_* variable."""

from pydantic import BaseModel, Field


class Settings(BaseModel):
    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8000, ge=0, le=65535, description="The port. 0 takes a free one.")
    workers: int = Field(1, ge=1, description="How many processes answer requests.")
    access_log: bool = Field(True, description="Log each request, without its content.")
    allowed_hosts: str = Field(
        "",
        description="Names, with commas between, that a request's Host may be besides localhost. "
        "Unless given, Host is checked only on loopback.",
    )
