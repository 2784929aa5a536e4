@echo off
rem Build dist/LossLab, which needs no Python, and its archive.
"%~dp0bootstrap.cmd" bundle %*
