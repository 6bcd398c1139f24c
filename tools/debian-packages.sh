#!/bin/sh
# Install the missing Debian packages of a group (`window`, `tests`), or ones given by name.
# Where that cannot be done, name them and let the caller go on: it may work all the same.
set -eu

WINDOW="libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon0 libxkbcommon-x11-0
    libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0
    libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-xfixes0 libxcb-xkb1
    libwayland-client0 libwayland-cursor0 libwayland-egl1 fontconfig"
TESTS="dbus ibus ibus-gtk3 xdotool xvfb zenity"

[ "$(uname)" = Linux ] || exit 0

wanted=
for name in "$@"; do
    case $name in
    window)
        wanted="$wanted $WINDOW"
        [ -n "$(fc-list :lang=zh-cn 2>/dev/null)" ] || wanted="$wanted fonts-noto-cjk"
        [ -n "$(fc-list :lang=und-zsye 2>/dev/null)" ] || wanted="$wanted fonts-noto-color-emoji"
        ;;
    tests) wanted="$wanted $TESTS" ;;
    *) wanted="$wanted $name" ;;
    esac
done

if ! command -v apt-get >/dev/null; then
    echo "If something is missing, install what Debian calls:" $wanted >&2
    exit 0
fi

# A renamed package, such as libglib2.0-0t64, provides its old name.
present=$(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' |
    sed -n 's/^installed //p' | tr ', ' '\n\n')
missing=
for name in $wanted; do
    echo "$present" | grep -qxF "$name" || missing="$missing $name"
done
[ -n "$missing" ] || exit 0

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif ! command -v sudo >/dev/null; then
        return 1
    elif [ -t 0 ]; then
        sudo "$@"
    else
        sudo --non-interactive "$@"
    fi
}

echo "Installing Debian packages:$missing" >&2
# One broken source fails the update, though the others may have all that is needed.
as_root sh -c "apt-get update -qq;
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends$missing" ||
    echo "Could not install them. As root, run: apt-get install$missing" >&2
