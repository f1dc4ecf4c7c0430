"""What a body holds, told from its content: clients often send no content type, or a wrong one."""

import io
import re
from typing import NamedTuple

from colicast_data.problems import BadInputError

SMALL_BODY = 512 * 1024
_JSON_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\[{]")
_ONE_WORD = re.compile(rb"[^\x00-\x20,;]{0,100}")
_FEW_BRACKETS = 2100


class Upload(NamedTuple):
    body: bytes
    content_type: str

    @property
    def is_json(self) -> bool:
        """A word or an empty body is no table, and gets the better message as JSON."""
        return bool(_JSON_START.match(self.body) or _ONE_WORD.fullmatch(self.body))

    @property
    def is_light(self) -> bool:
        """Whether it is JSON that a worker can answer within a few hundredths of a second."""
        body = self.body
        return (
            len(body) <= SMALL_BODY
            and self.is_json
            and (len(body) < _FEW_BRACKETS or body.count(b"[") + body.count(b"{") <= _FEW_BRACKETS)
        )

    def file(self) -> io.BytesIO:
        if self.content_type.lower().startswith("multipart/form-data"):
            return io.BytesIO(self._form_file())
        return io.BytesIO(self.body)

    def _form_file(self) -> bytes:
        """Starlette's form parser would run on the event loop, and spool patient data to disk."""
        from python_multipart import FormParser
        from python_multipart.exceptions import FormParserError
        from python_multipart.multipart import Field, File, parse_options_header

        parts: list[Field | File] = []
        try:
            parser = FormParser(
                "multipart/form-data",
                parts.append,
                parts.append,
                boundary=parse_options_header(self.content_type)[1].get(b"boundary"),
                config={"MAX_MEMORY_FILE_SIZE": len(self.body)},
            )
            parser.write(self.body)
        except (FormParserError, ValueError) as error:
            raise BadInputError(f"The multipart body cannot be read: {error}") from None
        if [part.field_name for part in parts] != [b"file"]:
            raise BadInputError(
                'Send one multipart field, named "file", as in `curl -F file=@horses.csv`. '
                "Options go in the query string."
            )
        if isinstance(part := parts[0], Field):
            return part.value or b""
        part.file_object.seek(0)
        return part.file_object.read()
