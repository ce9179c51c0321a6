"""Keeps every submitted file, and stores why a result needs a person, not merely whether."""

import zlib
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

CASCADE, PROTECT = django.db.models.deletion.CASCADE, django.db.models.deletion.PROTECT


def fill_review_columns(apps: Any, _schema_editor: object) -> None:
    """From the stored results, by today's definition. No score and no result changes.

    0.1.0 flagged every `unproven`, even after the student's own crash, and never withheld speed.
    """
    Grading, Submission = (apps.get_model("course", name) for name in ("Grading", "Submission"))
    ids = list(Grading.objects.exclude(result=None).values_list("pk", flat=True))
    if not ids:
        return
    from judge.course.grades.overrides import review_columns, with_overrides
    from judge.grading.result import Result

    for key in ids:
        gradings = Grading.objects.filter(pk=key)
        packed, verdicts = gradings.values_list("result__packed", "verdicts").get()
        stored = zlib.decompress(packed)
        # Most results have neither of the two things that could need a person in 0.1.0.
        has_doubt = stored.count(b'"doubt":') > stored.count(b'"doubt":""')
        if not has_doubt and ":unproven" not in verdicts:
            continue
        result = Result.from_json(stored)
        gradings.update(**review_columns(result))
        for submission in Submission.objects.filter(grading=key):
            columns = review_columns(with_overrides(result, submission.overrides.all()))
            Submission.objects.filter(pk=submission.pk).update(**columns)


def _id() -> Any:
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    dependencies = (("course", "0001_initial"),)

    operations = (
        migrations.RemoveField("grading", "needs_review"),
        migrations.RemoveField("submission", "needs_review"),
        migrations.AddField("grading", "review_kinds", models.TextField(blank=True)),
        migrations.AddField("grading", "points_in_doubt", models.FloatField(default=0)),
        migrations.AddField("submission", "review_kinds", models.TextField(blank=True)),
        migrations.AddField("submission", "points_in_doubt", models.FloatField(default=0)),
        migrations.AddField("submission", "intake_notes", models.TextField(blank=True)),
        migrations.CreateModel(
            "SubmittedFile",
            [
                ("id", _id()),
                ("name", models.TextField()),
                ("size_bytes", models.PositiveIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("received_at", models.DateTimeField()),
                ("content", models.ForeignKey("course.blob", PROTECT, related_name="+")),
                (
                    "submission",
                    models.ForeignKey("course.submission", CASCADE, related_name="files"),
                ),
            ],
            options={"ordering": ("id",)},
        ),
        migrations.CreateModel(
            "SpeedOverride",
            [
                ("id", _id()),
                ("task", models.TextField()),
                ("counts", models.BooleanField()),
                ("reason", models.CharField(max_length=500)),
                (
                    "submission",
                    models.ForeignKey("course.submission", CASCADE, related_name="speed_overrides"),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("submission", "task"), name="one_speed_override"
                    )
                ]
            },
        ),
        # Last, since PostgreSQL cannot alter a table after its rows changed in one transaction.
        migrations.RunPython(fill_review_columns),
    )
