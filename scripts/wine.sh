#!/usr/bin/env bash
# Runs tests on Windows Python under Wine, with mnemo installed from its wheel. Arguments go to
# pytest. It needs wine, micromamba, uv and binutils, and keeps its 1 GB in MNEMO_WINE_FOLDER.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=${MNEMO_WINE_FOLDER:-${TMPDIR:-/tmp}/mnemo-wine}
python=$folder/python
drive=$folder/prefix/drive_c
models=$(.venv/bin/python -c 'from mnemo_tui.files.paths import Paths; print(Paths.locate().model_cache)')

# NumPy needs the C runtime that comes with Python, and not Wine's own.
# Wine's explorer would outlive the command that starts it, and hold that command's pipes open.
in_wine() {
  env -i PATH="$PATH" LANG=C.UTF-8 HOME="$folder/home" WINEPREFIX="$folder/prefix" WINEDEBUG=-all \
    WINEPATH='C:\py;C:\py\Library\bin;C:\py\Scripts' HF_HUB_CACHE='C:\models' HF_HUB_OFFLINE=1 \
    WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,explorer.exe=;ucrtbase=n,b' "$@"
}

# tokenizers imports one function from a library that Wine 8 lacks, and Wine has its twin.
add_random_numbers() {
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$folder/forward.def"
  printf '\0' > "$folder/empty"
  objcopy -I binary -O pe-x86-64 -B i386:x86-64 "$folder/empty" "$folder/empty.o"
  ld -m i386pep --shared -e 0 "$folder/empty.o" "$folder/forward.def" \
    -o "$drive/windows/system32/bcryptprimitives.dll"
}

if [ ! -e "$folder/ready" ]; then
  mkdir -p "$folder/home"
  # Python 3.12 needs calls that Wine 8 lacks.
  micromamba create --quiet --yes --prefix "$python" --platform win-64 -c conda-forge python=3.11
  cp -r "$python"/lib/python3.11/site-packages/. "$python/Lib/site-packages"
  rm -r "${python:?}/lib"
  in_wine wineboot --init
  in_wine winecfg -v win10
  ln -sfn "$python" "$drive/py"
  [ -e "$drive/windows/system32/bcryptprimitives.dll" ] || add_random_numbers
  mkdir -p "$drive/models"
  cp -rL "$models"/models--Xenova--all-MiniLM-L6-v2 "$drive/models"
  touch "$folder/ready"
fi

rm -rf "$drive/checkout"
uv build --quiet --wheel --no-create-gitignore --out-dir "$drive/checkout"
git ls-files -z --cached --others --exclude-standard -- ':!mnemo_tui' |
  xargs -0 cp --parents --target-directory "$drive/checkout"

cd "$drive/checkout"
uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
  --only-binary :all: --target "$python/Lib/site-packages" "$(echo ./*.whl)[dev]"
trap 'in_wine wineserver --kill' EXIT
# Windows Python does not start if its output goes straight to a file.
in_wine wine python -m pip install --quiet --no-index --no-deps --force-reinstall ./*.whl 2>&1 | cat
in_wine wine python -m pytest "$@" 2>&1 < /dev/null | cat
