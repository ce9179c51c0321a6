"""Backups: a zip with a manifest and one file of JSON lines for each table.

The manifest names the migrations that the tables had. A restore builds exactly those tables, fills
them and migrates on, so a backup opens on either database and in every later release.
"""

import base64
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import islice
from typing import IO, Literal

from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from pydantic import BaseModel

from judge.core.errors import Flaw, JudgeError, ProblemError
from judge.core.messages import Message
from judge.course.operations.preparation import applied_migrations, migrate
from judge.course.queue.database import one_line

Migration = tuple[str, str]

_MANIFEST = "manifest.json"
_LEFT_OUT = (
    "auth.",
    "contenttypes.",
    "sessions.",
    "queue.worker",
    "course.strike",
    "course.launch",
)
"""Django refills some of these, and the others mean nothing later."""
_NOT_DATA = ("course.link",)
"""What a site has before it has its first account."""
_COUNTED = {
    "course.course": "operations.courses",
    "course.user": "operations.accounts",
    "course.submission": "operations.submissions",
}
_ROWS_AT_ONCE = 20
"""Few, since a row may hold a large file."""
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, KeyError, ValueError, TypeError,
    FieldDoesNotExist, ValidationError, IntegrityError, DataError,
)  # fmt: skip


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: Literal[1]
    release: str
    made_at: datetime
    migrations: list[Migration]
    tables: dict[str, Table]

    def summary(self) -> list[Message]:
        return [Message(code, count=self.tables[label].rows) for label, code in _COUNTED.items()]


def back_up(file: IO[bytes]) -> Manifest:
    """Write a snapshot of the database, without blocking anyone who writes to it."""
    with _snapshot(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        loader = applied_migrations()
        migrations = sorted(loader.applied_migrations)
        if not migrations:
            raise JudgeError(Message("operations.no_site"))
        manifest = Manifest(
            format=1,
            release=version("judge"),
            made_at=datetime.now(UTC),
            migrations=migrations,
            tables={
                label: _write_table(archive, model)
                for label, model in _kept(_models(loader, migrations)).items()
            },
        )
        archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def restore(file: IO[bytes], name: str) -> Manifest:
    """Fill a database that holds no data: with every row, or with none."""
    afterwards = ExitStack()
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = _read_manifest(archive, name)
            models = _build_tables(manifest.migrations, name)
            # Also if the rows turn out damaged: a running site needs this release's tables back.
            afterwards.callback(migrate)
            with transaction.atomic():
                # Again, since a site may be running and have got its first account by now.
                _lock(models.values())
                _require_no_data(models, name)
                for label, model in _kept(models).items():
                    _read_table(archive, model, manifest.tables[label])
                _run(connection.ops.sequence_reset_sql(no_style(), list(models.values())))
    except _DAMAGE as error:
        message = Message("operations.backup_damaged", cause=one_line(error)[:200])
        raise _refusal(name, message, Message("operations.backup_damaged_remedy")) from error
    finally:
        afterwards.close()
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    # Not `atomic`, which on SQLite would take the write lock.
    sqlite = connection.vendor == "sqlite"
    _run(["BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"])
    try:
        yield
    finally:
        _run(["ROLLBACK"])


def _models(loader: MigrationLoader, migrations: Iterable[Migration]) -> dict[str, type[Model]]:
    """The models as they were after these migrations."""
    apps = loader.graph.make_state(nodes=list(migrations)).apps
    return {model._meta.label_lower: model for model in apps.get_models(include_auto_created=True)}


def _kept(models: dict[str, type[Model]]) -> dict[str, type[Model]]:
    return {label: model for label, model in models.items() if not label.startswith(_LEFT_OUT)}


def _write_table(archive: zipfile.ZipFile, model: type[Model]) -> Table:
    table = Table(columns=[field.attname for field in model._meta.concrete_fields], rows=0)
    rows = model._base_manager.order_by("pk").values_list(*table.columns)
    with archive.open(f"{model._meta.label_lower}.jsonl", "w", force_zip64=True) as lines:
        for row in rows.iterator(_ROWS_AT_ONCE):
            lines.write(json.dumps(row, default=_as_text).encode() + b"\n")
            table.rows += 1
    return table


def _as_text(value: object) -> str:
    """What `Field.to_python` reads. Django's own encoder would cut times to milliseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _read_manifest(archive: zipfile.ZipFile, name: str) -> Manifest:
    fields = json.loads(archive.read(_MANIFEST))
    known = MigrationLoader(None).graph.nodes.keys()
    if fields["format"] > 1 or set(map(tuple, fields["migrations"])) - known:
        raise _refusal(
            name,
            Message("operations.backup_is_newer"),
            Message("operations.backup_is_newer_remedy"),
        )
    return Manifest.model_validate(fields)


def _build_tables(migrations: list[Migration], name: str) -> dict[str, type[Model]]:
    loader = applied_migrations()
    present = _models(loader, loader.applied_migrations) if loader.applied_migrations else {}
    _require_no_data(present, name)
    if loader.applied_migrations.keys() - set(migrations):
        with connection.schema_editor() as editor:
            for model in present.values():
                if not model._meta.auto_created:
                    editor.delete_model(model)
            MigrationRecorder(connection).flush()
    # Django would take an earlier migration among the targets as a wish to go back to it.
    earlier = {parent.key for key in migrations for parent in loader.graph.node_map[key].parents}
    MigrationExecutor(connection).migrate([key for key in migrations if key not in earlier])
    return _models(loader, migrations)


def _require_no_data(models: dict[str, type[Model]], name: str) -> None:
    for label, model in _kept(models).items():
        if label not in _NOT_DATA and model._base_manager.exists():
            raise _refusal(
                name,
                Message("operations.database_in_use"),
                Message("operations.database_in_use_remedy"),
            )


def _lock(models: Iterable[type[Model]]) -> None:
    """SQLite's transactions lock everything anyway."""
    if connection.vendor == "postgresql":
        _run([f"LOCK {', '.join(map(_table_name, models))} IN EXCLUSIVE MODE"])


def _read_table(archive: zipfile.ZipFile, model: type[Model], table: Table) -> None:
    """By plain SQL, so that no default, automatic time or signal changes a row."""
    by_column = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_column[column] for column in table.columns]
    names = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    _run([f"DELETE FROM {_table_name(model)}"])
    with archive.open(f"{model._meta.label_lower}.jsonl") as lines, connection.cursor() as cursor:
        while batch := list(islice(lines, _ROWS_AT_ONCE)):
            rows = [
                [
                    field.get_db_prep_save(field.to_python(value), connection)
                    for field, value in zip(fields, json.loads(line), strict=True)
                ]
                for line in batch
            ]
            cursor.executemany(f"INSERT INTO {_table_name(model)} ({names}) VALUES ({marks})", rows)
    if model._base_manager.count() != table.rows:
        raise ValueError(f"{model._meta.label_lower} should have {table.rows} rows")


def _table_name(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _run(statements: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def _refusal(name: str, message: Message, remedy: Message) -> ProblemError:
    return ProblemError([Flaw(name, None, message, remedy)])
