"""Which host names the server answers to."""

from django.http import HttpRequest, HttpResponsePermanentRedirect
from django.http.request import split_domain_port
from django.middleware.common import CommonMiddleware

from api import addresses


class AllowedHosts(CommonMiddleware):
    """Docker and load balancers ask for the health under names of their own, and it has no links."""

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        if request.path == "/api/v1/health" and split_domain_port(request.headers.get("Host", ""))[0]:
            return None
        addresses.note_visit(request)
        return super().process_request(request)
