#!/usr/bin/env bats
# "make rpm" with Debian's rpmbuild. The packages are read, but no machine here can install them.

load helpers

setup_file() {
    copy_checkout "$BATS_FILE_TMPDIR"
    cd "$BATS_FILE_TMPDIR" || return
    autoreconf -fi
    ./configure --with-slurm-plugindir=/usr/lib64/slurm
    make rpm RPMBUILD_FLAGS="--nodeps --define 'optflags -O0'"
}

@test "each RPM requires the Slurm version that it was built for, runs no script and owns nothing in /etc" {
    version=$(sed -n 's/^SLURM_VERSION = //p' Makefile)
    for name in spolicy spolicy-controller spolicy-client; do
        package=$(echo packages/"$name"-[0-9]*.slurm"$version".*rpm)
        rpm -qp --requires "$package" | grep -Fx "slurm = $version"
        [[ -z $(rpm -qp --scripts "$package") ]]
        run -1 grep ^/etc <(rpm -qpl "$package")
    done
}

@test "the controller's and the clients' plugins are in separate RPMs" {
    diff <(rpm -qpl packages/spolicy-controller-[0-9]* | grep /slurm/) \
        <(printf '/usr/lib64/slurm/job_submit_%s.so\n' policy policy_witness)
    diff <(rpm -qpl packages/spolicy-client-[0-9]* | grep /slurm/) \
        <(printf '/usr/lib64/slurm/%s_policy.so\n' cli_filter spank)
    rpm -qpl packages/spolicy-[0-9]* | grep -Fx /usr/bin/spolicy
}
