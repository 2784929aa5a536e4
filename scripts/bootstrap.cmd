@echo off
rem Find Python 3.11 or newer, the first with tomllib, and hand the arguments to bootstrap.py.
setlocal
rem Without `call`, a python that is a batch file, as pyenv-win's is, would never come back here.
set python=python
call %python% -I -c "import tomllib" >nul 2>&1
if %errorlevel% equ 0 goto found
set python=py -3
call %python% -I -c "import tomllib" >nul 2>&1
if %errorlevel% equ 0 goto found
rem A double click may not have the PATH of the prompt that made the environment.
set python="%~dp0..\.venv\Scripts\python.exe"
%python% -I -c "import tomllib" >nul 2>&1
if %errorlevel% equ 0 goto found
rem The environment of a checkout under OneDrive, or with a long path, is kept here.
for /d %%e in ("%LOCALAPPDATA%\LossLab\venv-*") do (
    set python="%%~e\Scripts\python.exe"
    "%%~e\Scripts\python.exe" -I -c "import tomllib" >nul 2>&1 && goto found
)
echo LossLab needs Python 3.11 or newer. Install it from python.org, then try again. 1>&2
exit /b 1

:found
rem No `call` here: nothing follows, and it would double each ^ of a formula.
%python% "%~dp0bootstrap.py" %*
