# What any cluster in the sandbox needs besides its nodes: keys, a database, accounts and the common
# lines of slurm.conf. Both "boot" and the tests that describe their own cluster use it.

# Settings

base_settings() {
    local plugins
    plugins=$(dirname "$(find "$SANDBOX_SLURM_PREFIX"/lib* -maxdepth 3 -name auth_munge.so -print -quit)")
    echo "PluginDir=$plugins:$SANDBOX_PLUGINDIR"
    cat /src/test/sandbox/slurm.conf
    if [[ -f $plugins/auth_jwt.so ]]; then echo AuthAltTypes=auth/jwt; fi
}

accounting_settings() {
    echo AccountingStorageType=accounting_storage/slurmdbd
    echo AccountingStorageEnforce=associations,limits,qos
    echo AccountingStorageTRES=gres/gpu
}

# Slurm allocates a cloud node that has no slurmd, and then waits hours for it to boot.
cloud_settings() {
    printf '%s\n' {Resume,Suspend}Program=/bin/true {SuspendTime,ResumeTimeout}=30000 \
        ResumeRate=0 PrivateData=cloud
}

# Services

# secret OWNER PATH
secret() {
    head -c 128 /dev/urandom | install -D -m 400 -o "$1" /dev/stdin "$2"
}

start_munge() {
    install -d -o munge /etc/munge /run/munge /var/lib/munge
    secret munge /etc/munge/munge.key
    cluster start munged
}

make_state_folder() {
    install -d -o slurm /var/spool/slurmctld /run/slurm
    secret slurm /var/spool/slurmctld/jwt_hs256.key
}

start_database() {
    install -d -o mysql /var/lib/mysql /run/mysqld
    mariadb-install-db --defaults-file=/etc/my.cnf --user=mysql --skip-test-db \
        >/var/log/slurm/mariadb-install.log 2>&1 || {
        cat /var/log/slurm/mariadb-install.log >&2
        return 1
    }
    cluster start mariadb
    mariadb -e "create user slurm@localhost; grant all on slurm_acct_db.* to slurm@localhost"
}

# Starts slurmdbd on an empty database, and adds the cluster and its users.
start_accounting() {
    local -x SLURM_CONF=$SANDBOX_ETC/slurm.conf
    # With MariaDB 11.8's client, slurmdbd dies if it has to create the database itself.
    mariadb -e "create or replace database slurm_acct_db"
    install -m 600 -o slurm /src/test/sandbox/slurmdbd.conf "$SANDBOX_ETC"
    # slurmrestd 23.11 takes no request unless slurmdbd accepts the same token.
    if grep -qx AuthAltTypes=auth/jwt "$SLURM_CONF"; then
        printf '%s\n' AuthAltTypes=auth/jwt \
            AuthAltParameters=jwt_key=/var/spool/slurmctld/jwt_hs256.key >>"$SANDBOX_ETC/slurmdbd.conf"
    fi
    cluster start slurmdbd
    {
        sacctmgr -i add cluster "$(sed -n 's/^ClusterName=//p' "$SLURM_CONF" | tail -n 1)"
        sacctmgr -i add account physics,chemistry,medicine-demo
        sacctmgr -i add user alice account=physics
        sacctmgr -i add user bob account=chemistry
        sacctmgr -i add user carol account=medicine-demo,physics defaultaccount=medicine-demo
    } >/var/log/slurm/sacctmgr.log
}
