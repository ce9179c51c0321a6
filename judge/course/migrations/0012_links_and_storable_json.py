from django.db import migrations, models

import judge.course.models.storable


class Migration(migrations.Migration):
    dependencies = [
        ("course", "0011_a_key_for_each_assignment"),
    ]

    operations = [
        migrations.AddField(
            model_name="course",
            name="linked_issuer",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="enrolment",
            name="listed_as_instructor",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="lineitem",
            name="maximum",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="grading",
            name="findings",
            field=models.JSONField(
                default=list, encoder=judge.course.models.storable.StorableEncoder
            ),
        ),
        migrations.AlterField(
            model_name="launch",
            name="claims",
            field=models.JSONField(
                default=dict, encoder=judge.course.models.storable.StorableEncoder
            ),
        ),
        migrations.AlterField(
            model_name="logentry",
            name="coded",
            field=models.JSONField(encoder=judge.course.models.storable.StorableEncoder, null=True),
        ),
        migrations.AlterField(
            model_name="problemversion",
            name="flaws",
            field=models.JSONField(
                default=list, encoder=judge.course.models.storable.StorableEncoder
            ),
        ),
        migrations.AlterField(
            model_name="problemversion",
            name="warnings",
            field=models.JSONField(
                default=list, encoder=judge.course.models.storable.StorableEncoder
            ),
        ),
        migrations.AlterField(
            model_name="score",
            name="cause",
            field=models.JSONField(encoder=judge.course.models.storable.StorableEncoder, null=True),
        ),
        migrations.AlterField(
            model_name="submission",
            name="findings",
            field=models.JSONField(
                default=list, encoder=judge.course.models.storable.StorableEncoder
            ),
        ),
    ]
