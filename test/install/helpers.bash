# What the install tests share. They run as root on the host, through test/install/run.

bats_require_minimum_version 1.5.0

TOP=$(readlink -f "$BATS_TEST_DIRNAME/../..")

# copy_checkout DIR: the files that git has or would take, with their uncommitted edits.
copy_checkout() {
    [[ -e $TOP/.git ]] || skip "only a git checkout can be cloned"
    mkdir -p "$1"
    git -C "$TOP" -c safe.directory="$TOP" ls-files -z --cached --others --exclude-standard |
        tar -C "$TOP" --null --ignore-failed-read -cT - | tar -C "$1" --no-same-owner -x
}

# binds_lazily PLUGIN...
binds_lazily() {
    local flags
    flags=$(readelf --dynamic "$@")
    [[ $flags == *NEEDED* && $flags != *NOW* ]]
}
