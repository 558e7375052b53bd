#!/usr/bin/env bash
# Build the light Windows program under Wine, and run its self-test there.
#
#   scripts/build_under_wine.sh [FOLDER]
#
# This is for Debian on x86-64, and needs micromamba. FOLDER, by default build/wine, receives Wine's
# prefix, a Windows Python and the program. A second run reuses what the first one installed.
set -euo pipefail

folder=$(realpath --canonicalize-missing "${1:-$(dirname "$0")/../build/wine}")
cd "$(dirname "$0")/.."
mkdir -p "$folder"

python_version=3.12
python_home=$folder/python
system32=$folder/prefix/drive_c/windows/system32
wine=/usr/lib/wine/wine64

export WINEPREFIX=$folder/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# Take Microsoft's C library in place of Wine's, and do not offer to install .NET or a browser.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree=;mshtml="
unset DISPLAY WAYLAND_DISPLAY PYTHONPATH

install_debian_packages() {
    local packages=(wine wine64 gcc-mingw-w64-x86-64-win32 python3-venv)
    if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
        local as_root=()
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${packages[@]}"
    fi
}

install_python() {
    if [ ! -e "$python_home/python.exe" ]; then
        micromamba create --yes --quiet --prefix "$python_home" --platform win-64 \
            --override-channels --channel conda-forge "python=$python_version"
    fi
    # It calls a function that Wine 8 lacks, and Python does without it.
    rm -f "$python_home/DLLs/_wmi.pyd"
}

install_libraries() {
    if [ ! -e "$folder/tools/bin/uv" ]; then
        python3 -m venv "$folder/tools"
        "$folder/tools/bin/pip" install --quiet uv
    fi
    # Newer releases of Qt need icuuc.dll, which Wine 8 lacks.
    echo "PySide6-Essentials==6.8.3" >"$folder/overrides.txt"
    # Unlike pip, uv judges a dependency's conditions for the platform that it installs for.
    "$folder/tools/bin/uv" pip install --quiet --target "$python_home/Lib/site-packages" \
        --python-platform windows --python-version "$python_version" --only-binary :all: \
        --overrides "$folder/overrides.txt" --requirements pyproject.toml --extra build
}

make_prefix() {
    if [ -e "$system32/bcryptprimitives.dll" ]; then # The last thing that is made here.
        return
    fi
    "$wine" winecfg -v win10
    # Wine does not pass Qt's variables on, and Qt's own Windows platform aborts with no display.
    "$wine" reg add 'HKCU\Environment' /f /v QT_QPA_PLATFORM /d offscreen
    /usr/lib/wine/wineserver --wait
    cp "$python_home/ucrtbase.dll" "$system32"
    # Libraries written in Rust take their random numbers from a part of Windows that Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -o "$system32/bcryptprimitives.dll" -x c - <<'END'
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return RtlGenRandom(bytes, count);
}
END
}

# Python under Wine cannot start unless its streams are pipes or a terminal.
run() {
    : | "$wine" "$@" 2>&1 | cat
}

install_debian_packages
install_python
install_libraries
make_prefix

# Wine's drive Z: is the root of this computer's files.
WINEPATH="Z:$python_home;Z:$python_home/Library/bin" run "$python_home/python.exe" -m PyInstaller \
    --noconfirm --log-level WARN --workpath "Z:$folder/work" --distpath "Z:$folder/dist" asterview.spec

program=$folder/dist/AsterView
cd "$folder" # Away from the source, and with no Python on the path.
run "$program/asterview.exe" --self-test
echo "The self-test passed under $("$wine" --version). The program is in $program."
