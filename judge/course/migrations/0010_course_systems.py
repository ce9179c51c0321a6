import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("course", "0009_identities_and_mail"),
    ]

    operations = [
        migrations.CreateModel(
            name="ToolKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("private_pem", models.TextField()),
                ("public_pem", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="compared_with",
            field=models.ManyToManyField(related_name="+", to="course.assignment"),
        ),
        migrations.AddField(
            model_name="assignment",
            name="key",
            field=models.UUIDField(default=uuid.uuid4),
        ),
        migrations.AddField(
            model_name="course",
            name="archived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="token",
            name="only_courses",
            field=models.JSONField(null=True),
        ),
        migrations.CreateModel(
            name="LinkedCourse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deployment_id", models.CharField(max_length=255)),
                ("context_id", models.CharField(max_length=255)),
                ("title", models.CharField(max_length=255)),
                ("members_url", models.TextField(blank=True)),
                ("line_items_url", models.TextField(blank=True)),
                ("scopes", models.JSONField(default=list)),
                ("roster_due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("roster_read_at", models.DateTimeField(null=True)),
                ("scores_due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="course.course",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LineItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.CharField(max_length=1000)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="course.assignment",
                    ),
                ),
                (
                    "linked_course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="line_items",
                        to="course.linkedcourse",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=255)),
                ("name", models.CharField(max_length=150)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("student", "Student"),
                            ("ta", "TA"),
                            ("instructor", "Instructor"),
                        ],
                        max_length=16,
                    ),
                ),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to="course.member",
                    ),
                ),
                (
                    "linked_course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to="course.linkedcourse",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150)),
                ("origins", models.CharField(max_length=1000)),
                (
                    "username_claim",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Nothing"),
                            ("sis_id", "The SIS ID in Canvas, or the ID number in Moodle"),
                            ("moodle_username", "The username in Moodle"),
                        ],
                        max_length=20,
                    ),
                ),
                ("issuer", models.CharField(blank=True, max_length=500)),
                ("client_id", models.CharField(blank=True, max_length=255)),
                ("deployments", models.CharField(blank=True, max_length=1000)),
                ("login_url", models.CharField(blank=True, max_length=1000)),
                ("token_url", models.CharField(blank=True, max_length=1000)),
                ("keys_url", models.CharField(blank=True, max_length=1000)),
                ("audience", models.CharField(blank=True, max_length=1000)),
                ("registration_digest", models.CharField(blank=True, max_length=64)),
                ("registration_expires_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("issuer", ""), _negated=True),
                        fields=("issuer", "client_id"),
                        name="one_platform",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="linkedcourse",
            name="platform",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="courses",
                to="course.platform",
            ),
        ),
        migrations.CreateModel(
            name="Launch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("state", models.CharField(max_length=100, unique=True)),
                ("nonce", models.CharField(max_length=100)),
                ("expires_at", models.DateTimeField(db_index=True)),
                ("digest", models.CharField(max_length=64, null=True, unique=True)),
                ("claims", models.JSONField(default=dict)),
                ("framed", models.BooleanField(default=False)),
                ("signed_in", models.BooleanField(default=False)),
                (
                    "platform",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="course.platform",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("points", models.FloatField(null=True)),
                ("out_of", models.FloatField()),
                ("undecided", models.BooleanField(default=False)),
                ("sent", models.BooleanField(default=False)),
                ("timestamp", models.DateTimeField(null=True)),
                ("refusals", models.PositiveSmallIntegerField(default=0)),
                ("cause", models.JSONField(null=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="course.enrolment",
                    ),
                ),
                (
                    "line_item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="course.lineitem",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="lineitem",
            constraint=models.UniqueConstraint(
                fields=("linked_course", "url"), name="one_line_item"
            ),
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(
                fields=("linked_course", "subject"), name="one_enrolment"
            ),
        ),
        migrations.AddConstraint(
            model_name="linkedcourse",
            constraint=models.UniqueConstraint(
                fields=("platform", "deployment_id", "context_id"), name="one_linked_course"
            ),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(fields=("line_item", "enrolment"), name="one_score"),
        ),
    ]
