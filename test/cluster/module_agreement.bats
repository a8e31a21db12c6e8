#!/usr/bin/env bats
# The scan of job scripts reads a module command as the real module systems do.
# sandbox: --no-cluster

load helpers

@test "the scan agrees with Lmod on a sample of its verbs, options and spellings" {
    /src/test/cluster/module_agreement.py lmod /usr/share/lmod/lmod/init/bash 1 "${COMMANDS:-70}"
}

@test "the scan agrees with Environment Modules on the same" {
    [[ -n ${TCL_MODULES_INIT-} ]] ||
        skip "Debian cannot install it beside Lmod; name its init/bash in TCL_MODULES_INIT"
    /src/test/cluster/module_agreement.py tcl "$TCL_MODULES_INIT" 1 "${COMMANDS:-70}"
}
