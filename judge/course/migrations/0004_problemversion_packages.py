"""Stores which versions of its packages a problem was checked with."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("course", "0003_problemversion_python"),)

    operations = (
        migrations.AddField("problemversion", "packages", models.JSONField(default=list)),
    )
