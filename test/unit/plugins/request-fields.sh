#!/bin/sh
# Fails, as TAP, when Slurm's request has a member that test/cases/request-fields.tsv does not class.
# SLURM_H is the header to read.
top=$(dirname "$0")/../../..
classes=$top/test/cases/request-fields.tsv
header=${SLURM_H:-/usr/include/slurm/slurm.h}

# The name before each semicolon of the structure, once its comments are gone.
members() {
    sed -n '/^typedef struct job_descriptor/,/^} job_desc_msg_t/p' "$header" | tr '\n' ' ' |
        sed -E 's,/\*([^*]|\*+[^*/])*\*+/,,g; s/\} job_desc_msg_t.*//; s/\[[^]]*\]//g' |
        grep -oE '[A-Za-z0-9_]+ *[;,]' | tr -d ';, '
}

classed() {
    awk -F'\t' '$2 == "judged" || ($2 == "harmless" && $3 != "") { print $1 }' "$classes"
}

judged_but_unread() {
    awk -F'\t' '$2 == "judged" { print $1 }' "$classes" | while read -r member; do
        grep -qrE "(->|\()$member\b" "$top/plugins/common" "$top/plugins/job_submit" \
            --include='*.c' || echo "$member"
    done
}

# report TITLE FAULTS
report() {
    if [ -z "$2" ]; then
        echo "ok - $1"
    else
        echo "not ok - $1"
        echo "$2" | sed 's/^/# /'
        status=1
    fi
}

status=0
echo 1..3
report "the members of job_desc_msg_t are found" \
    "$(members | grep -qx time_limit || echo "no time_limit in $header")"
report "each member is classed as judged, or as harmless with a reason" \
    "$(members | grep -vxF "$(classed)")"
report "the adapter reads each judged member" "$(judged_but_unread)"
exit "$status"
