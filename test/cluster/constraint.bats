#!/usr/bin/env bats
# What Slurm makes of a constraint that a rule has added to.
# sandbox: --policy test/cluster/constraint.yaml --nodes 2 --no-accounting

load helpers

# lands_on NODES CONSTRAINT TYPES: with y added, and with y|z, the job is given nodes of types that
# match the pattern.
lands_on() {
    local addition said types failures=0
    for addition in y 'y|z'; do
        said=$(as alice srun --immediate=10 "-N$1" -C "$2" --comment="$addition" \
            printenv SLURMD_NODENAME 2>&1) || true
        types=$(sed -n 's/^\([a-z]*\)-[0-9]$/\1/p' <<<"$said" | sort | xargs)
        [[ $types =~ ^($3)$ ]] || fail "$2 and $addition gave: $said" || failures=1
    done
    ((failures == 0))
}

@test "an addition holds beside one feature, or several" {
    lands_on 2 a 'py py'
    lands_on 2 'b&r' 'qy qy'
    lands_on 2 'b,r' 'qy qy'
}

@test "an addition holds for each side of a |" {
    lands_on 4 'a|b' 'py py qy qy'
    lands_on 4 'b&r|a' 'py py qy qy'
}

@test "an addition holds beside parentheses" {
    lands_on 2 '(a|b)&r' 'qy qy'
    lands_on 4 'a|(b&r)' 'py py qy qy'
    lands_on 4 '(a&y)|(b&r)' 'py py qy qy'
}

@test "an addition holds beside a choice in brackets" {
    lands_on 2 '[a|b]' 'py py|qy qy'
    lands_on 2 'r&[a|b]' 'qy qy'
}

@test "a job whose constraint has a count is refused" {
    refused add-the-comment alice sbatch -N2 -C 'b*2' --comment=y --wrap true
    refused add-the-comment alice sbatch -N2 -C '[a*1&b*1]' --comment=y --wrap true
}

@test "that is because Slurm would ignore the addition" {
    run -0 as alice srun --immediate=10 -N2 -C 'y&[a*1&b*1]' printenv SLURMD_NODENAME
    contains "$output" x-
}
