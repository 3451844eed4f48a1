# shellcheck shell=bash
# The Debian packages behind each job, and `need`, which installs those that are missing.

# What the program and its tests link to, and so what a cross build needs for its own architecture.
LIBRARIES=(libbenchmark-dev libhwloc-dev libjansson-dev libxxhash-dev libpopt-dev libutf8proc-dev
    libcmocka-dev)

declare -A PACKAGES=(
    [build]="gcc g++ cmake ninja-build pkg-config libsimde-dev librandom123-dev libjs-chart.js
             ${LIBRARIES[*]}"
    [clang]="clang libomp-dev"
    [fuzz]="libclang-rt-dev"
    [instructions]="valgrind"
    [json]="jq"
    [lint]="git clang-format clang-tidy shellcheck"
    [arm64]="g++-aarch64-linux-gnu qemu-user"
    [emulator]="qemu-user"
    [estimates]="llvm-19"
    [browser]="chromium"
    [package]="git binutils dpkg-dev file"
)

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# need JOB...: says everything on stderr, and leaves stdin alone.
need() {
    local job package wanted=() missing=() as_root=()
    for job in "$@"; do
        read -r -d '' -a wanted <<<"${PACKAGES[$job]}" || true
        for package in "${wanted[@]}"; do
            is_installed "$package" || missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        as_root=(sudo)
    fi
    if ! hash apt-get "${as_root[@]}" 2>/dev/null; then
        echo "Cannot install packages here. If the next step fails, install these" \
            "(by their Debian names): ${missing[*]}" >&2
        return 0
    fi
    echo "Installing Debian packages${as_root[*]:+ with sudo}: ${missing[*]}" >&2
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, though the packages may come from another.
    "${apt[@]}" update >&2 </dev/null || true
    "${apt[@]}" install --no-install-recommends --no-remove "${missing[@]}" >&2 </dev/null
}

# need_arm64_libraries FOLDER: unpacks the arm64 LIBRARIES there. The host's apt is left as it was.
need_arm64_libraries() (
    sysroot=$1
    [[ -f $sysroot/contents && $(<"$sysroot/contents") == "${LIBRARIES[*]}" ]] && return
    echo "Unpacking Debian's arm64 packages into $sysroot: ${LIBRARIES[*]}" >&2
    exec >&2 </dev/null
    state=$(mktemp -d)
    trap 'rm -rf "$state"' EXIT
    mkdir -p "$state"/{lists,archives}/partial "$sysroot"
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$state"
        -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update || true
    "${apt[@]}" install --download-only --no-install-recommends "${LIBRARIES[@]}"
    for archive in "$state"/archives/*.deb; do
        case ${archive##*/} in
        libc6* | libc-* | libgcc* | libstdc++* | linux-libc*) ;; # the cross compiler has its own
        *) dpkg-deb --extract "$archive" "$sysroot" ;;
        esac
    done
    find "$sysroot" -lname '/*' -printf '%l\0%p\0' | while read -rd '' target && read -rd '' link; do
        ln -sfn "$sysroot$target" "$link"
    done
    echo "${LIBRARIES[*]}" >"$sysroot/contents"
)
