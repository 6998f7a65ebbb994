import uuid

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_next_duty_at"),
    ]

    operations = [
        migrations.CreateModel(
            name="Picture",
            fields=[
                ("hash", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="WorkbookDraft",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("ruleset_name", models.TextField()),
                ("sheets", models.TextField()),
                ("revision", models.UUIDField(default=uuid.uuid4)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
    ]
