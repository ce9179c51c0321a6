"""Adds practice runs, and the setting that spares code which cannot be loaded."""

from django.db import migrations, models
from django.utils import timezone

_STATES = [("queued", "Queued"), ("graded", "Graded"), ("fault", "Fault")]
_ID: "models.BigAutoField[int, int]" = models.BigAutoField(
    auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
)


class Migration(migrations.Migration):
    dependencies = (("course", "0005_languages"),)

    operations = (
        migrations.AddField("assignment", "allows_practice", models.BooleanField(default=True)),
        # Assignments that exist keep the rule under which their attempts were made.
        migrations.AddField("assignment", "spares_unloadable", models.BooleanField(default=False)),
        migrations.AlterField("assignment", "spares_unloadable", models.BooleanField(default=True)),
        migrations.AddField("submission", "spared", models.BooleanField(default=False)),
        migrations.CreateModel(
            "PracticeRun",
            [
                ("id", _ID),
                ("received_at", models.DateTimeField(db_index=True, default=timezone.now)),
                ("checksum", models.CharField(max_length=64)),
                ("request_key", models.CharField(blank=True, max_length=100)),
                ("language", models.CharField(max_length=16)),
                ("archive", models.BinaryField()),
                ("intake_notes", models.TextField(blank=True)),
                ("state", models.CharField(choices=_STATES, default="queued", max_length=8)),
                ("result", models.BinaryField(null=True)),
                (
                    "assignment",
                    models.ForeignKey("course.assignment", models.CASCADE, "practice_runs"),
                ),
                ("student", models.ForeignKey("course.member", models.CASCADE, "practice_runs")),
                ("version", models.ForeignKey("course.problemversion", models.CASCADE, "+")),
            ],
        ),
    )
