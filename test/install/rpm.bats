#!/usr/bin/env bats
# "make rpm" with Debian's rpmbuild, and rpm's work on the packages in an empty root. Empty packages
# stand in there for Slurm and the system's libraries.

load helpers

PLUGINS=/usr/lib64/slurm

# stand_in NAME VERSION [PROVIDES]...
stand_in() {
    local provides
    {
        printf '%s\n' "Name: $1" "Version: $2" 'Release: 1' 'Summary: None' 'License: None'
        for provides in "${@:3}"; do echo "Provides: $provides"; done
        printf '%s\n' %description %files
    } >"$1.spec"
    rpmbuild --quiet -bb --define "_topdir $PWD/stand-ins" --define '_rpmfilename %%{NAME}-%%{VERSION}.rpm' \
        "$1.spec"
}

# libraries PACKAGE: the shared libraries that it requires, besides glibc's.
libraries() {
    rpm -qp --requires packages/"$1"-[0-9]*.rpm | sed -n 's/\.so\..*//p' |
        grep -vE '^(libc|libm|ld-linux.*)$' | sort -u | paste -sd' '
}

in_root() {
    rpm --root "$BATS_TEST_TMPDIR/root" --dbpath /database "$@"
}

files_in_root() {
    find "$BATS_TEST_TMPDIR/root" -name database -prune -o ! -type d -printf '/%P\n' | sort
}

install_slurm() {
    in_root --install stand-ins/RPMS/{system-1,slurm-"${1:-$SLURM}"}.rpm
}

setup_file() {
    local needed
    copy_checkout "$BATS_FILE_TMPDIR"
    cd "$BATS_FILE_TMPDIR" || return
    autoreconf -fi
    ./configure --with-slurm-plugindir="$PLUGINS"
    make rpm RPMBUILD_FLAGS="--nodeps --define 'optflags -O0'"

    SLURM=$(sed -n 's/^SLURM_VERSION = //p' Makefile)
    export SLURM NEXT_SLURM=${SLURM%.*}.$((${SLURM##*.} + 1))
    mapfile -t needed < <(rpm -qp --requires packages/*.rpm | grep -E '\.so\.|^rtld' | sort -u)
    stand_in system 1 "${needed[@]}"
    stand_in slurm "$SLURM"
    stand_in slurm "$NEXT_SLURM"
}

@test "each RPM installs alone, but only beside the Slurm version that it was built for" {
    install_slurm "$NEXT_SLURM"
    for package in packages/*.rpm; do
        run ! in_root --install "$package"
        [[ $output == *"slurm = $SLURM is needed by spolicy"* ]]
    done
    in_root --upgrade --oldpackage "stand-ins/RPMS/slurm-$SLURM.rpm"
    for package in packages/*.rpm; do
        in_root --install --test "$package"
    done
}

@test "the RPMs hold Slurm back" {
    install_slurm
    in_root --install packages/spolicy-controller-[0-9]*.rpm
    run ! in_root --upgrade "stand-ins/RPMS/slurm-$NEXT_SLURM.rpm"
    [[ $output == *"slurm = $SLURM is needed by (installed) spolicy-controller"* ]]
}

@test "the plugins require libyaml and PCRE2 alone, and no RPM runs a script" {
    [[ $(libraries spolicy-controller) == 'libpcre2-8 libyaml-0' ]]
    [[ $(libraries spolicy-client) == 'libpcre2-8 libyaml-0' ]]
    [[ $(libraries spolicy) == 'libjson-c libpcre2-8 libslurm libyaml-0 libz' ]]
    [[ -z $(rpm -qp --scripts packages/*.rpm) ]]
}

@test "the controller's and the clients' plugins are in separate RPMs" {
    install_slurm
    in_root --install packages/spolicy-client-[0-9]*.rpm
    diff <(files_in_root | grep '\.so$') <(printf "$PLUGINS/%s_policy.so\n" cli_filter spank)
    binds_lazily "$BATS_TEST_TMPDIR/root$PLUGINS"/*.so
    in_root --erase spolicy-client
    in_root --install packages/spolicy-controller-[0-9]*.rpm
    diff <(files_in_root | grep '\.so$') <(printf "$PLUGINS/job_submit_%s.so\n" policy policy_witness)
}

@test "the installed files are root's, are all under /usr, and the command passes an example's tests" {
    root=$BATS_TEST_TMPDIR/root
    install_slurm
    in_root --install packages/*.rpm
    in_root --verify --all
    run -1 grep -v ^/usr/ <(files_in_root)
    [[ -z $(find "$root/usr" ! -type l \( ! -user root -o -perm /6022 -o ! -perm -444 \)) ]]
    ls "$root"/usr/share/{man/man{1/spolicy,5/policy.yaml,8/{job_submit,cli_filter,spank}_policy}.*,spolicy/policy.schema.json}
    "$root/usr/bin/spolicy" -c "$root/usr/share/spolicy/examples/osc-ascend/policy.yaml" test
}

@test "erasing the RPMs keeps the policy, and leaves no file or folder of ours" {
    install_slurm
    install -D /dev/null "$BATS_TEST_TMPDIR/root/etc/slurm/policy.yaml"
    in_root --install packages/*.rpm
    in_root --erase spolicy spolicy-controller spolicy-client
    [[ $(files_in_root) == /etc/slurm/policy.yaml ]]
    [[ -z $(find "$BATS_TEST_TMPDIR/root" -name '*spolicy*') ]]
}
