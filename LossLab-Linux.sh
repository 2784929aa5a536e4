#!/bin/sh
# Double-click to start LossLab. When there is something to set up, a terminal shows it.
launcher=$(readlink -f -- "$0")
bootstrap=$(dirname -- "$launcher")/scripts/bootstrap.sh

if [ -t 2 ]; then
    sh "$bootstrap" open "$@" && exit
    printf '\nPress Enter to close. ' >&2
    read -r _
    exit 1
fi

has() { command -v "$1" >/dev/null; }
notify() {
    echo "$1" >&2
    if has notify-send; then
        notify-send LossLab "$1"
    elif has xmessage; then
        xmessage -center "$1" &
    fi
}
# An ordinary notification would fade before it had been read.
alert() {
    echo "$1" >&2
    if has zenity; then
        zenity --error --no-markup --title=LossLab --text="$1"
    elif has kdialog; then
        kdialog --title LossLab --error "$1"
    elif has notify-send; then
        notify-send --urgency=critical LossLab "$1"
    elif has xmessage; then
        xmessage -center "$1"
    fi
}

if ! sh "$bootstrap" ready "$@" 2>/dev/null; then
    for terminal in x-terminal-emulator ptyxis gnome-terminal kgx konsole xfce4-terminal \
        mate-terminal qterminal alacritty kitty foot xterm; do
        has "$terminal" || continue
        case $terminal in
            ptyxis | gnome-terminal | kgx | kitty | foot) run=-- ;;
            xfce4-terminal | mate-terminal) run=-x ;;
            *) run=-e ;;
        esac
        "$terminal" "$run" sh "$launcher" "$@"
        exit
    done
    notify "Setting up LossLab. The window opens in a few minutes."
fi

if ! output=$(sh "$bootstrap" open "$@" 2>&1); then
    alert "$(printf '%s\n' "$output" | tail -n 12)"
    exit 1
fi
