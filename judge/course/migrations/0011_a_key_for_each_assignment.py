"""Adding the column gave every assignment the same key."""

import uuid
from typing import Any

from django.db import migrations


def give_keys(apps: Any, _editor: Any) -> None:
    assignments = apps.get_model("course", "Assignment").objects
    for pk in list(assignments.values_list("pk", flat=True)):
        assignments.filter(pk=pk).update(key=uuid.uuid4())


class Migration(migrations.Migration):
    dependencies = [("course", "0010_course_systems")]

    operations = [migrations.RunPython(give_keys, migrations.RunPython.noop)]
