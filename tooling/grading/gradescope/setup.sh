#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image.
set -euo pipefail
umask 022
cd "${AUTOGRADER:-/autograder}"

# Ubuntu 22.04's own Python is too old, so uv fetches a later one, to where any user can read it.
python3 -m venv tools || { apt-get update && apt-get install -y python3-venv && python3 -m venv tools; }
ldconfig -p | grep libseccomp.so.2 || { apt-get update && apt-get install -y libseccomp2; }
tools/bin/pip install --quiet uv
UV_PYTHON_INSTALL_DIR="$PWD/python" tools/bin/uv venv --python "$(cat source/python-version)" venv
tools/bin/uv pip install --python venv --no-cache --compile-bytecode -r source/requirements.txt
cp -r source/code/* venv/lib/python3*/site-packages/
chmod -R a+rX venv
