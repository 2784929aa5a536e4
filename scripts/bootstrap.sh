#!/bin/sh
# Find Python 3.11 or newer and hand the arguments to bootstrap.py.
case $0 in
    */*) scripts=${0%/*} ;;
    *) scripts=. ;;
esac
# Python 3.14 warns about sys.prefix when an environment's Python is started by a path with "..".
root=$(CDPATH='' cd -P -- "$scripts/.." && pwd -P)

# The private environment comes first, as a double-click may not have the terminal's PATH.
for python in "$root/.venv/bin/python" python3 python \
    python3.15 python3.14 python3.13 python3.12 python3.11 py; do
    if "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1; then
        exec "$python" "$scripts/bootstrap.py" "$@"
    fi
done

found=$(python3 --version 2>/dev/null) || found="no Python"
echo "LossLab needs Python 3.11 or newer, and found $found." >&2
echo "Install it with your package manager or from python.org, then try again." >&2
exit 1
