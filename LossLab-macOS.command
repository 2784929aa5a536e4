#!/bin/sh
# Double-click to start LossLab. Terminal shows the set-up, and can be closed afterwards.
sh "$(dirname -- "$0")/scripts/bootstrap.sh" open "$@" && exit
printf '\nPress Enter to close. ' >&2
read -r _
exit 1
