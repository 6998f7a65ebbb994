import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0004_pictures_and_drafts"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="last_action",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="last_seat",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="campaign",
            name="paused_with",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="restored_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="restored_seq",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="campaign",
            name="unsettled",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="HandIn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("seat", models.TextField()),
                ("request", models.TextField(blank=True)),
                ("sealed", models.TextField()),
                ("waiting", models.BooleanField()),
                ("recovered_at", models.BigIntegerField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hand_ins",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("campaign", "key"), name="handed_in_once")],
            },
        ),
    ]
