"""The data files that a compiled program finds in its working folder."""

from pathlib import PurePosixPath

from judge.sandbox.protocol import Program

_UNITS = (".go", ".cpp", ".cc", ".cxx", ".java")
_BINARY = "solver.exe"


def data_files(program: Program) -> dict[str, bytes]:
    """Each by its path from the top folder, and also by its path from the source's own folder."""
    units = [path for path in program.files if path.endswith(_UNITS)]
    data = {
        path: content
        for path, content in program.files.items()
        if not path.endswith((*_UNITS, ".h", ".hpp"))
    }
    beside = {
        str(PurePosixPath(path).relative_to(folder)): content
        for folder in sorted({PurePosixPath(unit).parent for unit in units})
        for path, content in data.items()
        if PurePosixPath(path).is_relative_to(folder)
    }
    files = data | beside
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents}
    return {
        path: content
        for path, content in files.items()
        if path not in folders and path.partition("/")[0] != _BINARY
    }
