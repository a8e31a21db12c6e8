#!/usr/bin/env bats
# The manual, the schema and the loader tell one story.

load helpers

TOP=$BATS_TEST_DIRNAME/../..
SCHEMA=$TOP/etc/policy.schema.json

# Writes each ```yaml block of the manual that is a whole policy to PAGE-LINE/policy.yaml. A block
# that follows one, and whose opening line names a file (```csv qos.csv), is saved beside it.
extract_policies() {
    awk '
        /^```/ && inside { inside = 0; close(file); next }
        /^```/ { inside = 1; first = 1; kind = substr($1, 4); file = $2 ? folder "/" $2 : ""; next }
        inside && first && kind == "yaml" && $0 == "version: 1" {
            folder = FILENAME
            sub(".*/", "", folder)
            folder = folder "-" FNR
            system("mkdir " folder)
            file = folder "/policy.yaml"
        }
        inside && file { print >file }
        { first = 0 }' "$TOP"/README* "$TOP"/doc/*.md
}

# Debian's own Python, which sees Debian's packages.
validate() {
    /usr/bin/python3 - "$SCHEMA" "$@" <<'EOF'
import json, sys, jsonschema, yaml

class Yaml12(yaml.SafeLoader):
    """As editors read YAML: a date or 1:00:00 is text."""
Yaml12.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)
Yaml12.add_constructor("tag:yaml.org,2002:int",
                       lambda loader, node: int(node.value) if node.value.isdigit() else node.value)
schema = json.load(open(sys.argv[1]))
for path in sys.argv[2:]:
    print(path)
    jsonschema.validate(yaml.load(open(path), Yaml12), schema)
EOF
}

@test "every policy in the manual loads with no warning and passes its tests" {
    extract_policies
    folders=(*.md-*/)
    ((${#folders[@]} > 2))
    for folder in "${folders[@]}"; do
        echo "$folder"
        run -0 spolicy check --json "$folder"
        json .warnings '[]'
        spolicy test "$folder"
    done
}

@test "the policy to start from loads with no warning, and refuses nothing" {
    run -0 spolicy check --json "$TOP/etc/policy.yaml.example"
    json .warnings '[]'
    run -0 spolicy -c "$TOP/etc/policy.yaml.example" explain --json -- -N17
    json '[.findings[].level] | unique' '["audit"]'
}

@test "the reference lists the library's own fields and functions" {
    "$TOP/doc/fill-tables" reference-tables <"$TOP/doc/rules.md" >rules.md
    diff "$TOP/doc/rules.md" rules.md || fail "run: make update-reference"
}

@test "the reference names every key and every check" {
    reference-tables keys >all
    while read -r section key; do
        grep -qE "[\`{ ]${key}[\`:]" "$TOP"/doc/{policy,rules,modules}.md || fail "$section: $key"
    done <all
}

@test "the schema has exactly the loader's keys" {
    diff <(reference-tables keys | sort) <(jq -r '.definitions + {policy: .} | to_entries[] |
        "\(.key) \(.value.properties // {} | keys[])"' "$SCHEMA" | sort)
}

@test "the schema takes every example, and refuses a misspelt key" {
    /usr/bin/python3 -c 'import jsonschema, yaml' || skip "python3-jsonschema or python3-yaml is missing"
    extract_policies
    validate "$EXAMPLES"/*/policy.yaml ./*/policy.yaml "$TOP/etc/policy.yaml.example"
    policy <<<'partitions: {a: {max_tiem: 1h}}'
    run -1 validate policy.yaml
    contains "$output" max_tiem
}

@test "every link in the manual leads to a page and a heading" {
    for page in "$TOP"/README*.md "$TOP"/doc/*.md; do
        while IFS='#' read -r path heading; do
            target=${path:+$(dirname "$page")/$path}
            [[ -e ${target:=$page} ]] || fail "$page: $path"
            [[ -z $heading ]] || grep -qiE "^#+ \`?${heading//-/[- ]}\`?$" "$target" || fail "$page: $path#$heading"
        done < <(grep -oE '\]\([^):]+\)' "$page" | tr -d '()]')
    done
}
