# shellcheck shell=bash
# The Debian packages behind each job, and `need`, which installs those that are missing.

declare -A PACKAGES=(
    [build]="gcc g++ cmake ninja-build pkg-config libsimde-dev libbenchmark-dev libhwloc-dev
             libjansson-dev libxxhash-dev librandom123-dev libpopt-dev libutf8proc-dev
             libjs-chart.js libcmocka-dev"
    [clang]="clang libomp-dev"
    [lint]="git jq clang-format clang-tidy shellcheck"
    [fuzz]="libclang-rt-dev"
    [arm64]="g++-aarch64-linux-gnu qemu-user"
    [emulator]="qemu-user"
    [browser]="chromium"
    [package]="git make binutils dpkg-dev file"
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
