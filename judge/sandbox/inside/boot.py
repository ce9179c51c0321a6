"""The script given to `python -c`: receives the rest of this package and runs one module of it."""

import marshal
import os
import sys
from importlib.machinery import ModuleSpec


def receive(count: int) -> bytes:
    data = b""
    while len(data) < count:
        data += os.read(0, count - len(data)) or sys.exit(0)
    return data


class Received:
    def find_spec(self, name: str, path: object, target: object = None) -> "ModuleSpec | None":
        if name not in MODULES:
            return None
        return ModuleSpec(name, self, is_package="." not in name)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: object) -> None:
        name = vars(module)["__name__"]
        source, code = MODULES[name]
        same_python = sys.hexversion == VERSION
        exec(marshal.loads(code) if same_python else compile(source, name, "exec"), vars(module))


if __name__ == "__main__":
    sys.path[:] = filter(None, sys.path)  # Without the working folder.
    if sys.platform == "win32":
        import msvcrt

        for descriptor in (0, 1):
            msvcrt.setmode(descriptor, os.O_BINARY)
    VERSION, MODULES, MAIN, SETTINGS = marshal.loads(receive(int.from_bytes(receive(4), "big")))
    sys.meta_path.insert(0, Received())
    __import__(MAIN)
    sys.modules[MAIN].main(SETTINGS)
