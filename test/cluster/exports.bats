#!/usr/bin/env bats
# A plugin shares a namespace with Slurm, whose copy of any name wins.
# sandbox: --no-cluster

load helpers

@test "each plugin exports only its entry points" {
    declare -A entry_points=(
        [job_submit_policy]='init|fini|job_submit|job_modify|spolicy_witness_calls_1'
        [job_submit_policy_witness]='init|fini|job_submit|job_modify'
        [cli_filter_policy]='init|fini|cli_filter_p_(setup_defaults|pre_submit|post_submit)'
        [spank_policy]='slurm_spank_[a-z_]+'
    )
    for plugin in "$SANDBOX_PLUGINDIR"/*_policy*.so; do
        exported=$(nm --dynamic --defined-only --format=posix "$plugin" | cut -d' ' -f1)
        contains "$exported" plugin_type
        allowed="(spank_)?plugin_(name|type|version)|${entry_points[$(basename "$plugin" .so)]}"
        # ASan adds a twin of each variable.
        equals "$(grep -vxE "(__odr_asan\.)?($allowed)" <<<"$exported")" ""
    done
}

@test "no plugin loads a second copy of Slurm's library, a JSON library or Lua" {
    for plugin in "$SANDBOX_PLUGINDIR"/*_policy*.so; do
        needed=$(readelf --dynamic "$plugin" | grep NEEDED)
        equals "$(grep -E 'slurm|json|lua' <<<"$needed")" ""
    done
}
