"""Our scripts have no build step, and much of them is comments and indents, which no phone needs."""

import re

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware

# Only at the start of a line, where none of ours has a string.
NEEDLESS = re.compile(rb"^ *(?://.*|/\*\*[\s\S]*?\*/)?", re.MULTILINE)


class StaticFiles(WhiteNoiseMiddleware):  # type: ignore[misc]
    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = super().__call__(request)
        ours = request.method == "GET" and re.fullmatch(r"/static/web/\w+\.js", request.path)
        if not ours or response.status_code != 200:
            return response  # type: ignore[no-any-return]
        with response.file_to_stream as file:  # The lines keep their numbers.
            script = NEEDLESS.sub(lambda found: b"\n" * found[0].count(b"\n"), file.read())
        return HttpResponse(script, headers={**response.headers, "Content-Length": len(script)})
