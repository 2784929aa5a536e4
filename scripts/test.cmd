@echo off
rem Set up whatever is missing, then run pytest with these arguments.
"%~dp0bootstrap.cmd" test %*
