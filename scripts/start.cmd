@echo off
rem Set up whatever is missing, then run LossLab with these arguments.
"%~dp0bootstrap.cmd" start %*
