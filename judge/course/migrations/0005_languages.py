from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("course", "0004_problemversion_packages"),
    ]

    operations = [
        migrations.AddField(
            model_name="logentry",
            name="coded",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="locale",
            field=models.CharField(blank=True, default="", max_length=16),
        ),
    ]
