#!/usr/bin/env bats
# An import from real Slurm and Lmod is in test/cluster/tools.bats.
# shellcheck disable=SC2154  # run sets stderr

load helpers

modulefiles() {
    for path; do
        mkdir -p "$(dirname "$path")"
        echo '#%Module1.0' >"$path"
    done
}

@test "with no Slurm, import and check --live say so" {
    policy </dev/null
    run -2 spolicy import
    contains "$output" "no slurm.conf"
    run -2 spolicy check --live
    contains "$output" "no slurm.conf"
}

@test "a slurm.conf that libslurm cannot read is a usage error, not a finding" {
    policy </dev/null
    echo "NoSuchKey=1" >"$SLURM_CONF"
    run -2 spolicy check --live
    contains "$output" NoSuchKey
}

@test "the catalogue lists Lua and Tcl modules of each folder in MODULEPATH, sorted and once" {
    modulefiles a/gcc/13.2.0.lua a/gcc/12.3.0 a/lang/Python/3.12.lua a/slurm.lua b/gcc/13.2.0
    MODULEPATH=a:b/ run -0 spolicy import modules
    equals "${lines[*]}" "gcc/12.3.0 gcc/13.2.0 lang/Python/3.12 slurm"
}

@test "what is no module is left out, and a loop of links ends" {
    modulefiles a/gcc/1.0.lua a/gcc/.version a/.git/config a/gcc/1.0~
    echo "Read me" >a/gcc/README
    ln -s 1.0.lua a/gcc/default
    ln -s .. a/gcc/loop
    ln -s nowhere a/gcc/2.0.lua
    run -0 spolicy import modules a
    equals "$output" gcc/1.0
}

@test "a folder that is missing is named, and no modules at all is an error" {
    modulefiles a/gcc/1.0.lua
    run -0 --separate-stderr spolicy import modules a typo
    contains "$stderr" "typo: No such file"
    run -2 spolicy import modules
    contains "$output" "Found no modules"
}

@test "a module system that fails gives no catalogue" {
    LMOD_CMD=false run -2 --separate-stderr spolicy import modules
    contains "$stderr" Lmod
    equals "$output" ""
}

@test "a policy can use the catalogue" {
    modulefiles a/lang/Python/3.12.lua
    spolicy import modules a >modules.txt
    policy <<<"partition_defaults: {modules: {require_version: reject, catalog: modules.txt}}"
    run -1 spolicy explain -- --wrap "module load lang/Python"
    contains "$output" "lang/Python/3.12"
}
