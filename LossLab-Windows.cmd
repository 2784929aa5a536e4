@echo off
rem Double-click to start LossLab. This console shows the set-up, then closes.
call "%~dp0scripts\bootstrap.cmd" open %*
if errorlevel 1 (
    pause
    exit /b 1
)
