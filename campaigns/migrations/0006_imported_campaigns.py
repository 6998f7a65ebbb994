from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0005_recovery"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="signature",
            field=models.TextField(blank=True, default=""),
        ),
    ]
