"""The pictures behind maps."""

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from api.endpoint import Endpoint, OrganiserEndpoint, answer
from api.openapi import documented
from api.problems import not_found
from api.routes.rosters import uploaded
from api.routes.workbooks import UPLOAD
from campaigns import pictures
from campaigns.models import Picture


class PicturesRoute(OrganiserEndpoint):
    parser_classes = [MultiPartParser]

    @documented("keep_picture", {201: pictures.KeptPicture}, body=UPLOAD, token="organiser")
    def post(self, request: Request) -> HttpResponse:
        """Keep a PNG, JPEG, WebP, GIF, BMP or TIFF for a map."""
        return answer(pictures.keep(uploaded(request)), 201)


class PictureRoute(Endpoint):
    @documented("get_picture", {(200, pictures.CONTENT_TYPE): OpenApiTypes.BINARY}, problems=(404, 503))
    def get(self, request: Request, hash: str) -> HttpResponse:
        """Whoever knows a picture's hash can have it."""
        if not (picture := Picture.objects.filter(hash=hash).first()):
            raise not_found("There is no such picture.")
        for_good = {"Cache-Control": "private, max-age=31536000, immutable"}
        return HttpResponse(bytes(picture.content), pictures.CONTENT_TYPE, headers=for_good)
