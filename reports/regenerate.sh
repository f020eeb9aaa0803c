#!/usr/bin/env bash
# Install every engine, check all the libraries, and rewrite this folder. Needs micromamba and a C compiler.
#   reports/regenerate.sh [FOLDER]     FOLDER holds the engines, and is .engines by default.
set -euo pipefail

ENGINES=$(realpath -m "${1:-$(dirname "$0")/../.engines}")
cd "$(dirname "$0")/.."
source reports/engines.sh

refimpl report --out reports
python reports/publish.py
