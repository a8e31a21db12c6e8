# Turns "spolicy show --json" into one $part of the cluster's configuration. Every node that the
# policy counts exists; the first $up of each type get a slurmd, and the rest are down.

def nonempty(fallback): if length > 0 then . else fallback end;
def hosts($first; $last): "\(.prefix)[\($first)-\($last)]";
def gpu_count: [.gpus[].count] | add // 0;

(.partitions // [] | map(select(.name | test("[*?\\[]") | not))) as $listed
| (.default_partition // $listed[0].name // "batch") as $default
| ($listed + if any($listed[]; .name == $default) then [] else [{name: $default}] end) as $partitions
| (.node_types // [] | nonempty([{name: "node"}])) as $given
| (if $up > 0 then $up else [1, ([4, (16 / ($given | length) | floor)] | min)] | max end) as $up

# What the policy leaves out it does not check, so any roomy value will do.
| ($given | map(
    .name as $name
    | .count //= ([20, ($partitions[].nodes[]? | select(.type == $name) | .count)] | max)
    | .cores //= 64
    | .threads_per_core //= 1
    | .sockets //= 1
    | .memory_mib //= 1048576
    | .tmp_mib //= 1048576
    | .gpus //= []
    | .features //= []
    | .gres //= {}
    | .prefix = ($name | gsub("[^A-Za-z0-9_-]"; "_")) + "-"
    | .up = ([.count, $up] | min))) as $types

| def node_line($first; $last; $port; $state):
    select($first <= $last)
    | [(.gpus[] | ["gpu", .type // empty, .count]), (.gres | to_entries[] | [.key, .value])] as $gres
    | ["NodeName=\(hosts($first; $last)) NodeHostname=sandbox NodeAddr=127.0.0.1",
       "Port=[\($port + $first)-\($port + $last)] State=\($state)",
       "Sockets=\(.sockets) CoresPerSocket=\(.cores / .sockets) ThreadsPerCore=\(.threads_per_core)",
       "RealMemory=\(.memory_mib) TmpDisk=\(.tmp_mib)",
       (.features | select(length > 0) | "Features=\(join(","))"),
       ($gres | select(length > 0) | "Gres=\(map(map(tostring) | join(":")) | join(","))")]
    | join(" ");

  def partition_line:
    (.nodes // [] | map(. as $share | $types[] | select(.name == $share.type)
        | hosts(1; $share.count // .count)) | nonempty(["ALL"])) as $hosts
    | "PartitionName=\(.name) Nodes=\($hosts | join(","))"
      + if .name == $default then " Default=YES" else "" end;

  def gres_lines:
    "NodeName=\(hosts(1; .count))" as $nodes
    | (foreach .gpus[] as $gpu (0; . + $gpu.count;
        "\($nodes) Name=gpu\(if $gpu.type then " Type=\($gpu.type)" else "" end)"
        + " File=/dev/gpu[\(. - $gpu.count)-\(. - 1)]")),
      (.gres | to_entries[] | (.key | split(":")) as [$name, $type]
        | "\($nodes) Name=\($name)\(if $type then " Type=\($type)" else "" end)"
          + " Count=\(.value) Flags=CountOnly");

  if $part == "nodes" then
    "ClusterName=\(.cluster // "sandbox" | ascii_downcase)",
    "GresTypes=\(["gpu", ($types[].gres | keys[] | split(":")[0])] | unique | join(","))",
    (foreach $types[] as $type (7000; . + $type.count; (. - $type.count) as $port | $type
        | node_line(1; .up; $port; "UNKNOWN"), node_line(.up + 1; .count; $port; "DOWN"))),
    ($partitions[] | partition_line)
  elif $part == "gres" then $types[] | gres_lines
  elif $part == "up" then $types[] | "\(.prefix)\(range(1; .up + 1))"
  else range($types | map(gpu_count) | max)
  end
