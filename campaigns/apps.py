from django.apps import AppConfig
from django.db.models.signals import post_migrate

from campaigns import triggers


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        post_migrate.connect(triggers.install, sender=self)
