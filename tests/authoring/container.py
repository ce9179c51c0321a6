"""A container laid out like Gradescope's, made of this machine's files and with no network."""

import io
import sys
import tarfile
import uuid
import zipfile
from contextlib import contextmanager
from importlib.metadata import distribution
from pathlib import Path

import docker
from packaging.requirements import Requirement

from tests.support import unavailable

_TOP = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")


class Autograder:
    def __init__(self, container):
        self.container = container

    def shell(self, script, user="0"):
        code, output = self.container.exec_run(["bash", "-c", script], user=user, workdir="/")
        return code, output.decode()

    def put(self, folder, files):
        self.container.put_archive("/", _tar({f"{folder}/{n}": data for n, data in files.items()}))


@contextmanager
def unpacked(autograder_zip):
    """The zip in /autograder/source, and wheels of its requirements where pip will look."""
    try:
        client = docker.from_env()
        client.ping()
    except docker.errors.DockerException:
        unavailable("No Docker engine answers")
    with zipfile.ZipFile(autograder_zip) as archive:
        source = {name: archive.read(name) for name in archive.namelist()}
    host = [Path(path) for path in (*_TOP, sys.base_prefix) if Path(path).exists()]
    links = {str(path): str(path.readlink()) for path in host[:-1] if path.is_symlink()}
    name = f"autograder-test-{uuid.uuid4().hex}"
    client.api.import_image_from_data(_tar({"tmp/.keep": b""}, links), repository=name)
    try:
        container = client.containers.run(
            name,
            ["sleep", "900"],
            detach=True,
            network_mode="none",
            mem_limit="768m",
            volumes=sorted({f"{path}:{path}:ro" for path in host if str(path) not in links}),
            environment={
                "PATH": f"{sys.base_prefix}/bin:/usr/bin:/bin",
                "PIP_NO_INDEX": "1",
                "PIP_FIND_LINKS": "/wheels",
            },
        )
        try:
            autograder = Autograder(container)
            autograder.put("wheels", dict(_wheels(source["requirements.txt"].decode().split())))
            autograder.put("autograder/source", source)
            autograder.put("autograder", {"run_autograder": source["run_autograder"]})
            autograder.shell("mkdir /autograder/results /autograder/submission")
            yield autograder
        finally:
            container.remove(force=True)
    finally:
        client.images.remove(name)
        client.close()


def _tar(files, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(data), 0o755
            tar.addfile(member, io.BytesIO(data))
        for name, target in dict(links).items():
            member = tarfile.TarInfo(name[1:])
            member.type, member.linkname = tarfile.SYMTYPE, target
            tar.addfile(member)
    return buffer.getvalue()


def _wheels(requirements):
    """Installed packages, and those that they need, packed up again."""
    for requirement in map(Requirement, requirements):
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        package, buffer = distribution(requirement.name), io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as wheel:
            for file in package.files:
                if file.suffix != ".pyc" and ".." not in file.parts:
                    wheel.writestr(str(file), file.read_binary())
        name = f"{package.name.replace('-', '_')}-{package.version}-py3-none-any.whl"
        yield name, buffer.getvalue()
        yield from _wheels(package.requires or ())
