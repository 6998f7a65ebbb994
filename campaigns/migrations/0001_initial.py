import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("ruleset_name", models.TextField()),
                ("created_at", models.DateTimeField()),
                ("dice_seed", models.CharField(max_length=64)),
                ("signing_key", models.CharField(max_length=64)),
                ("seq", models.BigIntegerField(default=0)),
                ("hash", models.CharField(max_length=64)),
                ("hour", models.IntegerField(default=0)),
                ("recorded_at", models.DateTimeField()),
                ("next_bell_at", models.DateTimeField(db_index=True, null=True)),
                ("ended", models.BooleanField(default=False)),
                ("corrected_at", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("version", models.TextField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Sweep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("role", models.TextField()),
                ("side", models.TextField(blank=True)),
                ("issue", models.IntegerField(default=0)),
                ("code_digest", models.CharField(max_length=64, unique=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.UUIDField()),
                ("accepted", models.BooleanField()),
                ("request", models.TextField()),
                ("body", models.TextField()),
                ("recorded_at", models.DateTimeField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="receipts",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="campaigns.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign_id",
                        "fingerprint",
                        "seq",
                        "ruling",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("seq", models.BigIntegerField()),
                ("ruling", models.BigIntegerField()),
                ("hash", models.CharField(max_length=64)),
                ("state", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to="campaigns.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign_id", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("seq", models.BigIntegerField()),
                ("audience", models.TextField()),
                ("body", models.TextField()),
                ("hash", models.CharField(max_length=64)),
                ("action", models.TextField()),
                ("type", models.TextField()),
                ("seat", models.TextField(blank=True)),
                ("recorded_at", models.DateTimeField()),
                ("reaches_back_to", models.BigIntegerField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["campaign", "action"], name="entry_by_action"),
                    models.Index(fields=["campaign", "recorded_at", "seq"], name="entry_by_time"),
                    models.Index(fields=["campaign", "type", "seq"], name="entry_by_type"),
                    models.Index(fields=["campaign", "seat", "seq"], name="entry_by_seat"),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("campaign", "name"), name="one_seat_per_name"),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                condition=models.Q(("accepted", False)), fields=["campaign", "id"], name="refusals"
            ),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.UniqueConstraint(fields=("campaign", "action"), name="one_receipt_per_action"),
        ),
    ]
