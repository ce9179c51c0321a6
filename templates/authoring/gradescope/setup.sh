#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd /autograder/source

install_package() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$1"
}

# The judge needs Python 3.11. Ubuntu 22.04 comes with 3.10, and has 3.11 as a package.
python=python3
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
if ! "$python" -c 'import ensurepip' 2>/dev/null; then
    install_package "$python-venv"
fi
"$python" -m venv venv
venv/bin/pip install --no-cache-dir --disable-pip-version-check -r requirements.txt

while read -r compiler package; do
    command -v "$compiler" || install_package "$package" </dev/null
done <compilers.txt

bash run_autograder prepare
