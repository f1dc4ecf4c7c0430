"""An answer that is ready to send, in the form that the client asked for."""

from typing import NamedTuple

from starlette.responses import Response

from colicast_model.operations.evaluate import Evaluation
from colicast_model.operations.reports import subject_of
from colicast_model.predictor.tally import NO_HORSES, Tally
from colicast_model.training.card import Card
from colicast_model.version import Model
from colicast_service.http.exchange import Exchange

JSON, HTML, CSV, AS_IT_CAME = (
    "application/json",
    "text/html",
    "text/csv",
    "application/octet-stream",
)


class Reply(NamedTuple):
    content: bytes
    tally: Tally = NO_HORSES
    media_type: str = JSON
    headers: dict[str, str] | None = None

    def response(self) -> Response:
        return Response(self.content, 200, self.headers, self.media_type)


def asks_for(media_type: str, exchange: Exchange) -> bool:
    """Some clients list HTML by default, beside anything at all, and want the JSON."""
    accept = exchange.header(b"accept")
    return media_type in accept and (media_type == CSV or not ("*/*" in accept or JSON in accept))


def report_reply(audited: Evaluation | Card, model: Model) -> Reply:
    from colicast_model.audit.report import POLICY, report

    groups = audited.groups if isinstance(audited, Evaluation) else None
    page = report(subject_of(audited, model.predictor.codebook, groups))
    return Reply(
        page.encode(),
        media_type=HTML,
        headers={"Content-Security-Policy": POLICY, "Vary": "Accept"},
    )
