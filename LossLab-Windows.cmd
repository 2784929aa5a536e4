@echo off
rem Double-click to start LossLab. This console shows the set-up, and closes once the window is up.
if not exist "%~dp0scripts\bootstrap.cmd" (
    echo LossLab needs its whole folder. Extract all of the zip file, and start this file there.
    goto failed
)
call "%~dp0scripts\bootstrap.cmd" open %*
if %errorlevel% equ 0 exit /b 0

:failed
pause
exit /b 1
