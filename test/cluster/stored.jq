# Prints a line for each option of $job, as spolicy words it, that "scontrol show job" ($shown) has
# otherwise. An option that the policy changed must be one that is compared.

def field($name): $shown | [capture("(^| )\($name)=(?<value>[^ ]*)").value][0]
    | if . == "(null)" then null else . end;
def part($name; $index): field($name) | split(":")[$index];
def mib: if . == null then null else capture("(?<n>[0-9.]+)(?<unit>[MGT]?)")
    | (.n | tonumber) * {"": 1, M: 1, G: 1024, T: 1048576}[.unit] end;
def entries($name): field($name) // "" | split(",") | map(sub("^gres[:/]"; "") | gsub("="; ":"));
def gpus($name): entries($name) | map(select(test("^gpu(:|$)")) | sub("^gpu:?"; ""))
    | .[0] | if . == "" then "1" else . end;
def bytes: split(":") | .[-1] |= (capture("(?<n>[0-9]+)(?<unit>[KMGT]?)"; "i")
    | (.n | tonumber) * pow(1024; {"": 0, K: 1, M: 2, G: 3, T: 4}[.unit | ascii_upcase]));
def nodes: field("NumNodes") | split("-");

# Each is what Slurm has, and what spolicy has in the same terms.
{
    partition: [field("Partition"), $job.partition],
    account: [field("Account"), $job.account],
    qos: [field("QOS"), $job.qos],
    reservation: [field("Reservation"), $job.reservation],
    wckey: [$wckey, $job.wckey],
    admin_comment: [field("AdminComment"), $job.admin_comment],
    constraint: [field("Features"), $job.constraint],
    mail_user: [field("MailUser"), $job.mail_user],
    time: [field("TimeLimit"), $job.time],
    max_nodes: [nodes[-1], $job.max_nodes],
    tasks: [field("NumTasks"), $job.tasks],
    tasks_per_node: [part("NtasksPerN:B:S:C"; 0), $job.tasks_per_node],
    cpus_per_task: [field("CPUs/Task"), $job.cpus_per_task],
    cpus_per_gpu: [gpus("CpusPerTres"), $job.cpus_per_gpu],
    threads_per_core: [part("ReqB:S:C:T"; 3), $job.threads_per_core],
    gpus: [gpus("TresPerJob"), $job.gpus],
    gpus_per_node: [gpus("TresPerNode"), $job.gpus_per_node],
    gres: ([entries("TresPerNode") - [entries("TresPerNode")[] | select(test("^gpu(:|$)"))],
           ($job.gres // "" | split(","))] | map(map(bytes))),
    memory_per_node: ([field("MinMemoryNode"), $job.memory_per_node] | map(mib)),
    memory_per_cpu: ([field("MinMemoryCPU"), $job.memory_per_cpu] | map(mib)),
    sharing: [field("OverSubscribe") == "NO" or field("Exclusive") == "NODE",
              $job.sharing == "exclusive"],
    requeue: [field("Requeue") == "1", $job.requeue == "true"],
    # Slurm shows its own estimate where that is higher, and nothing of --use-min-nodes.
    min_nodes: [(nodes[0] | tonumber) >= ($job.min_nodes // 1 | tonumber), true],
    use_min_nodes: [true, true]
} as $pairs
| (($changes | keys) - ($pairs | keys) | .[] | "stored.jq cannot compare \(.)"),
  ($job + $changes + {reservation: null, admin_comment: null, constraint: null, memory_per_cpu: null}
   | keys[] | . as $name | $pairs[$name] // empty | select(.[0] != .[1])
   | "\($name) is \(.[0]) in Slurm, and \(.[1]) in spolicy")
