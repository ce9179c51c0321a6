#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd /autograder/source

# Takes a package's name on Ubuntu, and installs it there or on Fedora and its relatives.
install_package() {
    if command -v apt-get >/dev/null; then
        apt-get update
        if [ "$1" = default-jdk-headless ]; then
            # The default of Ubuntu 22.04 is Java 11, which lacks records and much else.
            for jdk in openjdk-21-jdk-headless openjdk-17-jdk-headless; do
                if apt-cache show "$jdk" >/dev/null 2>&1; then set -- "$jdk"; break; fi
            done
        fi
        DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$1"
    else
        case $1 in
            g++) dnf install -y gcc-c++ libstdc++-static glibc-static ;;
            golang-go) dnf install -y golang ;;
            default-jdk-headless) dnf install -y java-21-openjdk-devel || dnf install -y java-devel ;;
            *) dnf install -y "$1" ;;
        esac
    fi
}

# Grade on the Python that the problem was exported with, and only on a release of it:
# Ubuntu 22.04's package python3.11 is a release candidate.
version=$(cat python-version.txt)
is_fit() {
    "$1" -c 'import sys, ctypes, ensurepip
sys.exit(sys.version_info.releaselevel != "final" or "%d.%d" % sys.version_info[:2] != sys.argv[1])
' "$version" 2>/dev/null
}

python=python$version
if ! is_fit "$python"; then
    # uv fetches a build that runs on any Linux. Gradescope needs its own python3 left as it is.
    python3 -m pip --version >/dev/null 2>&1 || install_package python3-pip
    python3 -m pip install --no-cache-dir --only-binary :all: --target tools 'uv>=0.9,<1'
    export UV_PYTHON_INSTALL_DIR=/opt/judge-python UV_NO_CACHE=1
    tools/bin/uv python install --no-bin "$version"
    python=$(tools/bin/uv python find --managed-python "$version")
    rm -r tools
    is_fit "$python" || { echo "No released Python $version could be installed." >&2; exit 1; }
fi
"$python" -m venv venv
venv/bin/python --version
venv/bin/pip install --no-cache-dir --disable-pip-version-check -r requirements.txt

while read -r compiler package; do
    command -v "$compiler" || install_package "$package" </dev/null
done <compilers.txt

bash run_autograder prepare
