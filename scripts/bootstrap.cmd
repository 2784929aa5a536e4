@echo off
rem Find Python 3.11 or newer and hand the arguments to bootstrap.py.
setlocal
set "check=import sys; sys.exit(sys.version_info < (3, 11))"
set "python="
python -c "%check%" >nul 2>&1 && set "python=python"
if not defined python py -3 -c "%check%" >nul 2>&1 && set "python=py -3"
if not defined python (
    echo LossLab needs Python 3.11 or newer. Install it from python.org, then try again. 1>&2
    exit /b 1
)
%python% "%~dp0bootstrap.py" %*
exit /b %errorlevel%
