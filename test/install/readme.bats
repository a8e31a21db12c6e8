#!/usr/bin/env bats
# A new admin follows the README on two machines that have only Slurm. One installs from a clone and
# then makes the packages; the other installs those. Each test goes on from the one before.
# shellcheck disable=SC2016  # the machine's shell expands them

load helpers

FIRST_RELEASE=1da5b5f724f4174695332a3d765b565642a57c26

# blocks HEADING KIND [N]: the README's fenced blocks of that kind under that heading, or the Nth.
blocks() {
    awk -v heading="$1" -v kind="$2" -v only="${3:-0}" '
        /^```/ { inside = !inside; wanted = inside && here && $0 == "```" kind && (++n == only || !only); next }
        !inside && sub(/^#+ /, "") { here = $0 == heading }
        wanted { print; found = 1 }
        END { exit !found }' "$TOP/README.md"
}

# on source|deb [online] <SCRIPT
on() {
    "$BATS_TEST_DIRNAME/machine" "$BATS_FILE_TMPDIR/$1" "${2:-cluster}"
}

# follow MACHINE HEADING [N]: runs the commands under the heading, in the clone.
follow() {
    local commands
    commands=$(blocks "$2" sh "${3:-}")
    on "$1" <<<"cd spolicy"$'\n'"$commands"
}

# refusal HEADING: prints a script that runs the console block's command, which must fail and print
# exactly the rest of the block.
refusal() {
    local block
    block=$(blocks "$1" console)
    echo "if $(sed -n 's/^\$ //p' <<<"$block") &>refusal; then exit 1; fi"
    printf 'diff -u - refusal <<"END"\n%s\nEND\n' "$(sed '/^\$ /d' <<<"$block")"
}

# The job that runs comes first. It waits out the moment in which the plugin has no cluster view, and
# the client would add a line about trying again.
turn_on() {
    local commands
    commands=$(blocks "Turn it on" sh && echo 'timeout 60 srun true' && refusal "Turn it on")
    on "$1" <<<"$commands"
}

slurm_files() {
    (cd "$BATS_FILE_TMPDIR/$1" && find etc/slurm -type f -exec sha256sum {} + | sort)
}

setup_file() {
    local root
    copy_checkout "$BATS_FILE_TMPDIR/origin"
    root=$("$TOP/test/sandbox/root" "$INSTALL_SLURM" "$BATS_TEST_DIRNAME/packages")
    cp -a "$root" "$BATS_FILE_TMPDIR/source"
    cp -a "$root" "$BATS_FILE_TMPDIR/deb"
    mv "$BATS_FILE_TMPDIR/origin" "$BATS_FILE_TMPDIR/source/srv"
    # The cluster has no network, so what the README installs is downloaded beforehand.
    on source online <<END
sudo chown -R admin /srv/origin
git init -q /srv/origin
git -C /srv/origin add .
git -C /srv/origin -c user.name=admin -c user.email=admin@example.org commit -qm spolicy
sudo apt-get -qq update
$(sed -n '/\.deb/d; s/^sudo apt-get install/& -qq --download-only/p' "$TOP/README.md")
END
    on deb online <<<'mkdir spolicy'
}

@test "a clone configures and installs, and leaves Slurm's configuration alone" {
    before=$(slurm_files source)
    on source <<<'[[ -z $(type -p cc make autoreconf) ]]; git clone -q file:///srv/origin spolicy'
    follow source Configure
    follow source "Install from source"
    [[ $(slurm_files source) == "$before" ]]
}

@test "from source, the policy from init explains one refusal as the README shows, and runs another" {
    turn_on source
}

@test "the README's first policy gives the refusal that it shows" {
    blocks spolicy yaml >"$BATS_FILE_TMPDIR/source/etc/slurm/policy.yaml"
    refusal spolicy >"$BATS_TEST_TMPDIR/script"
    on source <"$BATS_TEST_TMPDIR/script"
}

@test "installing again leaves the policy, and the plugin that slurmctld has loaded, as they were" {
    before=$(slurm_files source)
    on source <<'END'
plugin=$(echo /usr/lib/*/slurm-wlm/job_submit_policy.so)
exec 3<"$plugin"
sudo make -s -C spolicy install
[[ -f $plugin && ! $plugin -ef /proc/self/fd/3 ]]
timeout 60 srun true
END
    [[ $(slurm_files source) == "$before" ]]
}

@test "make deb makes three packages, each for this Slurm version alone" {
    follow source "Or make packages" 1
    cp -r "$BATS_FILE_TMPDIR/source/home/admin/spolicy/packages" "$BATS_FILE_TMPDIR/deb/home/admin/spolicy"
    on deb <<'END'
version=$(sinfo --version | cut -d' ' -f2)
next=${version%.*}.$((${version##*.} + 1))
for name in spolicy spolicy-controller spolicy-client; do
    dpkg-deb --field spolicy/packages/"$name"_*+slurm"$version"_*.deb Depends |
        grep -F "slurm-wlm-basic-plugins (>= $version), slurm-wlm-basic-plugins (<< $next~)"
done
END
}

@test "the controller's packages install with no compiler, no client plugin, and nothing enabled" {
    before=$(slurm_files deb)
    download=$(blocks "Or make packages" sh 2 | sed 's/apt-get install/& -qq --download-only/')
    on deb online <<<"cd spolicy; sudo apt-get -qq update; $download"
    follow deb "Or make packages" 2
    [[ $(slurm_files deb) == "$before" ]]
    on deb <<'END'
[[ -z $(type -p cc) && -f /usr/share/man/man5/policy.yaml.5.gz ]]
[[ $(cd /usr/lib/*/slurm-wlm && echo ./*_policy.*) == ./job_submit_policy.so ]]
END
}

@test "from packages, the policy from init explains one refusal as the README shows, and runs another" {
    turn_on deb
}

@test "the client package's plugins answer with no controller, and let a job run" {
    on deb <<'END'
sudo apt-get install -y ./spolicy/packages/spolicy-client_*.deb
echo CliFilterPlugins=policy | sudo tee -a /etc/slurm/slurm.conf
echo required spank_policy.so | sudo tee /etc/slurm/plugstack.conf
sudo tee /etc/slurm/policy.yaml <<<'{version: 1, node_types: {cpu: {cores: 64}}, partitions: {cpu: {nodes: [cpu]}}}'
END
    binds_lazily "$BATS_FILE_TMPDIR"/deb/usr/lib/*/slurm-wlm/{cli_filter,spank}_policy.so
    on deb <<'END'
timeout 60 srun true
sudo cluster stop slurmctld
if timeout 60 sbatch -p cpu -N1 -n9999 --wrap true &>refusal; then exit 1; fi
grep -F '[node-fit]' refusal
END
}

# test/cluster/upgrade.bats looks more closely at the jobs.
@test "apt upgrades the first release's packages under a running controller, which goes on" {
    local git=(git -C "$TOP" -c safe.directory="$TOP")
    "${git[@]}" cat-file -e "$FIRST_RELEASE" ||
        skip "the first release is built from git's history, which this copy of the source lacks"
    "${git[@]}" archive --prefix=first/ "$FIRST_RELEASE" >"$BATS_FILE_TMPDIR/source/srv/first.tar"
    on source online <<'END'
tar -xf /srv/first.tar
cd first
autoreconf -fi
./configure -q
DEB_BUILD_OPTIONS=noopt make -s deb
END
    cp -r "$BATS_FILE_TMPDIR/source/home/admin/first/packages" "$BATS_FILE_TMPDIR/deb/srv/first"
    on deb online <<<'sudo dpkg --install /srv/first/*.deb'
    on deb <<'END'
[[ $(spolicy --version) == *0.1.0* ]]
job=$(sbatch --parsable --hold -p cpu -N1 --wrap true)
sudo apt-get install -y ./spolicy/packages/*.deb
sudo env SANDBOX_ETC=/etc/slurm cluster restart slurmctld
timeout 60 sh -c 'until sudo spolicy status; do sleep 1; done'
scontrol update JobId="$job" TimeLimit=5
scontrol release "$job"
timeout 60 srun --dependency=afterok:"$job" true
END
}

@test "reinstalling, purging and uninstalling keep the policy, and leave no file of ours" {
    before=$(slurm_files deb && slurm_files source)
    on deb online <<'END'
sudo dpkg --install spolicy/packages/*.deb
sudo dpkg --purge spolicy spolicy-controller spolicy-client
END
    on source online <<<'sudo make -s -C spolicy uninstall'
    [[ $(slurm_files deb && slurm_files source) == "$before" ]]
    cd "$BATS_FILE_TMPDIR"
    run -0 find {source,deb}/usr -type f \
        \( -path '*spolicy*' -o -name '*_policy.[s8]*' -o -name '*_witness.so' -o -name 'policy.yaml*' \)
    [[ -z $output ]]
}
