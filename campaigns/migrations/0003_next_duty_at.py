from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_withdrawn_seats")]

    operations = [
        migrations.AddField(
            model_name="campaign", name="next_duty_at", field=models.DateTimeField(db_index=True, null=True)
        )
    ]
