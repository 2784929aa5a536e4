#!/bin/sh
# Double-click to start LossLab. Terminal shows the set-up, and can be closed afterwards.
exec sh "$(dirname -- "$0")/scripts/bootstrap.sh" open "$@"
