# Lines of a journal, for the tests of report and replay.

# line TIME USER MEMBERS: a quiet acceptance on 2 March 2026, but for these members in jq's syntax.
line() {
    jq -cn --arg time "2026-03-02T$1+01:00" --arg user "$2" '{
        version: 1, time: $time, user: $user, event: "submit", uid: 1000, mode: "enforce",
        origin: "batch", request: {}, context: {partition: "cpu", account: "lab", qos: "normal"},
        verdict: "accept", findings: [], changes: {}} + {'"${3:-}"'}'
}

# refusal TIME USER RULE [MEMBERS]
refusal() {
    line "$1" "$2" 'verdict: "reject",
        findings: [{rule: "'"$3"'", level: "reject", message: "Not so."}], '"${4:-}"
}

# note EVENT MEMBERS: a line that is no decision.
note() {
    jq -cn '{version: 1, time: "2026-03-02T08:00:00+01:00", event: "'"$1"'", '"$2"'}'
}
