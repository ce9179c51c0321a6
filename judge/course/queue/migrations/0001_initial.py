import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=100, primary_key=True, serialize=False)),
                (
                    "seen_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "sandbox",
                    models.CharField(
                        blank=True, help_text="Empty while it has none.", max_length=20
                    ),
                ),
                ("trouble", models.TextField(blank=True, help_text="Why it has no sandbox.")),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                ("subject_id", models.BigIntegerField()),
                (
                    "label",
                    models.TextField(help_text="Names the subject in logs and on the status page."),
                ),
                ("link", models.TextField(blank=True)),
                (
                    "scope",
                    models.CharField(
                        blank=True, help_text="Whose staff may see it.", max_length=100
                    ),
                ),
                ("owner", models.CharField(help_text="Owners take turns.", max_length=100)),
                ("background", models.BooleanField(default=False)),
                ("turn", models.BigIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "queued_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(),
                        help_text="Waiting: when it may start. Running: when its lease ends.",
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "token",
                    models.UUIDField(
                        help_text="Only the try that holds it may end the job.", null=True
                    ),
                ),
                ("worker", models.CharField(blank=True, max_length=100)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("cause", models.TextField(blank=True, help_text="Why the last try failed.")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["state", "background", "turn", "id"], name="job_order"),
                    models.Index(fields=["owner", "background", "turn"], name="job_owner_turn"),
                    models.Index(fields=["finished_at"], name="job_finished"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "subject_id"), name="one_job_a_subject")
                ],
            },
        ),
        migrations.CreateModel(
            name="Fault",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("worker", models.CharField(max_length=100)),
                ("cause", models.TextField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="faults",
                        to="queue.job",
                    ),
                ),
            ],
        ),
    ]
