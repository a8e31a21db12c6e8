#!/usr/bin/env bats
# The manual, the schema and the loader tell one story.
# shellcheck disable=SC2016  # Markdown's quotes, and the schema's $ref

load helpers

TOP=$BATS_TEST_DIRNAME/../..
SCHEMA=$TOP/etc/policy.schema.json

# The pages of the reference. Their console blocks need no cluster.
REFERENCE=(policy rules conditions modules cluster-view tools plugins updates watching replay)

# Writes each ```yaml block of the manual that is a whole policy to PAGE-LINE/policy.yaml. A later
# block of that page whose opening line names a file (```csv qos.csv) is saved beside it, and the
# console blocks are saved there as "console".
extract_policies() {
    awk '
        FNR == 1 { folder = "" }
        /^```/ && inside { inside = 0; close(file); next }
        /^```/ {
            inside = 1; first = 1; kind = substr($1, 4)
            name = kind == "console" ? kind : $2
            file = folder && name ? folder "/" name : ""
            next
        }
        inside && first && kind == "yaml" && !name && $0 == "version: 1" {
            folder = FILENAME
            sub(".*/", "", folder)
            folder = folder "-" FNR
            system("mkdir -p " folder "/policy.d")
            file = folder "/policy.yaml"
        }
        inside && file { print >>file }
        { first = 0 }' "$TOP"/README* "$TOP"/doc/*.md
}

# transcript FILE: each of its lines that start with "$ ", followed by what that command prints.
transcript() {
    local line
    grep '^\$ ' "$1" | while IFS= read -r line; do
        echo "$line"
        bash -c "${line#$ }" 2>&1 </dev/null || true
    done
}

# keys_used FOLDER...: a definition of the schema and a key on each line, for the policies there.
keys_used() {
    /usr/bin/python3 - "$SCHEMA" "$@" <<'EOF'
import json, pathlib, sys, yaml

schema = json.load(open(sys.argv[1]))

def walk(value, shape, name):
    if "$ref" in shape:
        path = shape["$ref"].split("/")[1:]
        shape = schema
        for step in path:
            shape = shape[step]
        name = path[1]
    for choice in shape.get("allOf", []) + shape.get("anyOf", []):
        walk(value, choice, name)
    if isinstance(value, list) and "items" in shape:
        for item in value:
            walk(item, shape["items"], name)
    if isinstance(value, dict):
        for key, item in value.items():
            if key in shape.get("properties", {}):
                print(name, key)
                walk(item, shape["properties"][key], name)
            elif shape.get("additionalProperties"):
                walk(item, shape["additionalProperties"], name)

for folder in sys.argv[2:]:
    for file in pathlib.Path(folder).rglob("*.yaml"):
        walk(yaml.load(file.read_text(), yaml.BaseLoader), schema, "policy")
EOF
}

schema_keys() {
    jq -r '.definitions + {policy: .} | to_entries[] | "\(.key) \(.value.properties // {} | keys[])"' "$SCHEMA"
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
        snapshot=()
        [[ ! -f $folder/cluster.json ]] || snapshot=(--snapshot "$folder/cluster.json")
        spolicy "${snapshot[@]}" test "$folder"
    done
}

@test "the commands of the reference print what it shows" {
    extract_policies
    shopt -s nullglob
    count=0
    for page in "${REFERENCE[@]}"; do
        for file in "$page".md-*/console; do
            (cd "${file%/*}" && diff console <(transcript console)) || fail "$file"
            count=$((count + $(grep -c '^\$ ' "$file")))
        done
    done
    equals "$count" "$(cd "$TOP/doc" && cat "${REFERENCE[@]/%/.md}" | grep -c '^\$ ')"
}

@test "each key of the schema is in an example of the reference" {
    /usr/bin/python3 -c 'import yaml' || skip "python3-yaml is missing"
    extract_policies
    folders=()
    for page in "${REFERENCE[@]}"; do
        folders+=("$page".md-*)
    done
    # An action is shown in a rule, and not again under "otherwise". The keys of "checks" are the
    # checks' names, and a test that expects one is its example.
    {
        keys_used "${folders[@]}"
        sed -nE 's/.*(reject|warn): ([a-z-]+)[,}].*/checks \2/p' "${folders[@]/%//policy.yaml}"
    } | sort -u >used
    schema_keys | grep -v '^actions ' | sort >all
    equals "$(comm -13 used all)" ""
}

@test "the policy to start from loads with no warning, and refuses nothing" {
    run -0 spolicy check --json "$TOP/etc/policy.yaml.example"
    json .warnings '[]'
    run -0 spolicy -c "$TOP/etc/policy.yaml.example" explain --json -- -N17
    json '[.findings[].level] | unique' '["audit"]'
}

@test "the reference lists the library's own fields and functions" {
    "$TOP/doc/fill-tables" reference-tables <"$TOP/doc/conditions.md" >conditions.md
    diff "$TOP/doc/conditions.md" conditions.md || fail "run: make update-reference"
}

@test "the reference names every key and every check" {
    reference-tables keys >all
    while read -r section key; do
        grep -qE "[\`{ ]${key}[\`:]" "$TOP"/doc/{policy,rules,conditions,modules}.md || fail "$section: $key"
    done <all
}

@test "the schema has exactly the loader's keys" {
    diff <(reference-tables keys | sort) <(schema_keys | sort)
}

@test "the schema describes each key to an editor" {
    # A field's meaning is in the manual alone, and a rule's actions refer to those of "actions".
    run -0 jq -c '.definitions + {policy: .} | del(.edits) | [.[].properties // {} | to_entries[] |
        select(.value | .description or (."$ref" // "" | contains("/actions/")) | not).key]' "$SCHEMA"
    equals "$output" '[]'
}

@test "the schema takes every example, and refuses a misspelt key" {
    /usr/bin/python3 -c 'import jsonschema, yaml' || skip "python3-jsonschema or python3-yaml is missing"
    extract_policies
    validate "$EXAMPLES"/*/policy.yaml ./*/policy.yaml "$TOP/etc/policy.yaml.example"
    policy <<<'partitions: {a: {max_tiem: 1h}}'
    run -1 validate policy.yaml
    contains "$output" max_tiem
}

# anchors PAGE: those that GitHub makes of its headings.
anchors() {
    sed -nE '/^```/,/^```/d; s/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

@test "every link in the manual leads to a page and a heading" {
    for page in "$TOP"/*.md "$TOP"/doc/*.md; do
        while IFS='#' read -r path heading; do
            target=${path:+$(dirname "$page")/$path}
            [[ -e ${target:=$page} ]] || echo "$page: $path"
            [[ -z $heading ]] || grep -qxF -- "$heading" <<<"$(anchors "$target")" || echo "$page: $path#$heading"
        done < <(grep -oE '\]\([^):]+\)' "$page" | tr -d '()]')
    done >broken
    equals "$(<broken)" ""
}
