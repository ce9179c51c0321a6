"""Stores which Python a problem was checked with, for its statement and starter."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("course", "0002_files_and_review_reasons"),)

    operations = (
        migrations.AddField(
            "problemversion", "python", models.CharField(blank=True, default="", max_length=16)
        ),
    )
