"""What a body holds, told from its content: clients often send no content type, or a wrong one."""

import io
from typing import NamedTuple

from colicast_data.formats.json_documents import Document
from colicast_data.limits import REQUEST_LIMITS
from colicast_data.problems import BadInputError
from colicast_data.reading.options import ReadingOptions
from colicast_data.reading.sources.opening import File, Source, request_in, source_in


class Upload(NamedTuple):
    body: bytes
    content_type: str

    def request(self, options: ReadingOptions) -> Document | None:
        return request_in(self.body, options, REQUEST_LIMITS)

    def source(self, options: ReadingOptions) -> Source:
        if self.content_type.lower().startswith("multipart/form-data"):
            return File(io.BytesIO(self._form_file()))
        return source_in(self.body, options, REQUEST_LIMITS)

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
