from django.db import migrations, models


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
    ]
