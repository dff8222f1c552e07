# Sourced by ./run, which sets $root: finds or installs pixi, and a display for the window tests.

# The folder whose .pixi holds the environments. Conda's compilers cannot work below a path with spaces or other
# characters that a shell reads, so such a checkout keeps them in the user's data folder.
workspace=$root
if [[ $root == *[^[:alnum:]/._+-]* ]]; then
    workspace=${XDG_DATA_HOME:-$HOME/.local/share}/tracklens/$(cksum <<<"$root" | cut -d ' ' -f 1)
    mkdir -p "$workspace"
    cmp -s "$root/pixi.toml" "$workspace/pixi.toml" || cp "$root/pixi.toml" "$workspace/pixi.toml"
fi

find_pixi() {
    local own=$workspace/.pixi/bootstrap tool
    type -P pixi && return # the program: pixi's hook defines a function of that name, which fails under set -u
    if [ ! -x "$own/bin/pixi" ]; then
        echo "Installing pixi into $own" >&2
        if tool=$(command -v micromamba || command -v mamba || command -v conda); then
            "$tool" create --quiet --yes --prefix "$own" --override-channels --channel conda-forge pixi >&2
        else
            curl -fsSL https://pixi.sh/install.sh | PIXI_HOME=$own PIXI_NO_PATH_UPDATE=1 bash >&2
        fi
    fi
    [ -x "$own/bin/pixi" ] || { echo "Could not install pixi. Put it on the PATH and try again." >&2 && return 1; }
    echo "$own/bin/pixi"
}

# Puts the pinned compilers and libraries into this shell's environment, unless TRACKLENS_TOOLCHAIN says that
# a toolchain is there already. Python then comes only with the commands that cannot do without it.
enter_toolchain() {
    local pixi hook
    if [ -z "${TRACKLENS_TOOLCHAIN:-}" ]; then
        pixi=$(find_pixi)
        [ -d "$workspace/.pixi/envs/default" ] ||
            echo "Installing the compilers, Qt, VTK and CUDA into $workspace/.pixi: 4.6 GB, in a minute or a few." >&2
        hook=$("$pixi" shell-hook --shell bash --no-completions --manifest-path "$workspace/pixi.toml")
        set +u # conda's activation scripts read unset variables
        eval "$hook" >/dev/null
        set -u
        unset CFLAGS CXXFLAGS CPPFLAGS # CMakeLists.txt alone chooses the compiler flags
        export TRACKLENS_TOOLCHAIN=$CONDA_PREFIX
        enter_python
    fi
    export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
    export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
}

# Prints the folder of an optional environment of pixi.toml, installing it if need be. TRACKLENS_ENV_<NAME> may
# name a folder that holds the same packages.
optional_environment() {
    local given=TRACKLENS_ENV_${1^^} pixi
    if [ -n "${!given:-}" ]; then
        echo "${!given}"
    else
        pixi=$(find_pixi) &&
            "$pixi" install --quiet --manifest-path "$workspace/pixi.toml" --environment "$1" >&2 &&
            echo "$workspace/.pixi/envs/$1"
    fi
}

# Names the environment of the Python package and the importers in TRACKLENS_ENV_PYTHON.
enter_python() {
    [ -n "${TRACKLENS_ENV_PYTHON:-}" ] || [ -d "$workspace/.pixi/envs/python" ] ||
        echo "Installing Python, uproot and Arrow into $workspace/.pixi: 1 GB." >&2
    TRACKLENS_ENV_PYTHON=$(optional_environment python)
    export TRACKLENS_ENV_PYTHON
}

has_virtual_display() {
    command -v xvfb-run && command -v xauth &&
        { compgen -G '/usr/lib*/dri/swrast_dri.so' || compgen -G '/usr/lib/*/dri/swrast_dri.so'; }
} >/dev/null

install_virtual_display() {
    local as_root=()
    command -v apt-get >/dev/null || return 1
    if [ "$(id -u)" != 0 ]; then
        sudo -n true 2>/dev/null || return 1
        as_root=(sudo -n)
    fi
    "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y \
            xvfb xauth libgl1-mesa-dri libglx-mesa0 fonts-dejavu-core
} >&2

# Qt's offscreen platform has no OpenGL widget, so the window tests need an X server.
with_display() {
    if has_virtual_display || install_virtual_display; then
        xvfb-run --auto-servernum --server-args='-screen 0 3840x2160x24' "$@"
    elif [ -n "${DISPLAY:-}" ]; then
        "$@"
    else
        echo "The window tests need a display. Install Xvfb and Mesa (Debian: xvfb xauth libgl1-mesa-dri)." >&2
        return 1
    fi
}
