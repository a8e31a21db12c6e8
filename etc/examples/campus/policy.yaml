# Modelled on a small university cluster that leaves its hardware to Slurm, keeps a journal and
# grants exceptions. It is not any site's own policy. The node types are for the tests.
version: 1
hardware: slurm
help: help@example.org
default_partition: cpu

# The check of modules is new here, so it only warns for now.
mode: enforce
checks:
  module-version: {mode: warn}

# For "spolicy report" and Prometheus. SlurmUser must be able to write in both folders.
journal: /var/log/slurm/spolicy.jsonl
metrics: /var/lib/prometheus/node-exporter/spolicy.prom

node_types:
  plain: {count: 40, cores: 64, memory: 250G}
  a100:  {count: 8, cores: 64, memory: 500G, gpus: "a100:4"}

partition_defaults:
  default_time: 1h
  max_time: 2d
  modules: {require_version: reject, only: [cuda, python]}

partitions:
  cpu: {nodes: [plain]}
  # A job must leave two cores for each GPU that it does not take. No job's layout is changed.
  viz: {nodes: [a100], cores_reserved_per_gpu: 2, reserve_for: idle_gpus, narrow: off}
  # "spolicy export slurm" writes the line of slurm.conf for gpu-cpu.
  gpu: {nodes: [a100], cores_reserved_per_gpu: 2, cpu_only_partition: gpu-cpu}

rules:
  - name: approve-big
    description: A job of more than 1,024 CPUs starts once the help desk has approved it.
    when: cpus > 1024
    hold: admin
    warn: A job of this size starts once the help desk has approved it.

  - name: output-to-scratch
    when: within(output, "/home")
    reject: Write the job's output under /scratch.

  - name: retired-feature
    when: '"haswell" in features'
    warn: The haswell nodes are gone, so the job can run on any.
    remove: {constraint: haswell}

  - name: no-named-nodes
    mode: audit
    when: given(nodelist)
    reject: Let the scheduler choose the nodes.

  - name: polite-arrays
    description: At most 200 tasks of an array run at once.
    clamp: {array_throttle: {max: 200}}

  - name: threads
    description: A batch job gets OMP_NUM_THREADS if it has none.
    default:
      env.OMP_NUM_THREADS: ${cpus_per_task}

  - name: portal
    description: Jobs from the web portal are marked for accounting.
    when: alloc_node == "portal" and exists(env("PORTAL_APP"))
    set:
      admin_comment: '{"app": ${json(env("PORTAL_APP"))}}'

  - name: count-pip
    description: The help desk counts the jobs that install packages.
    when: script_lines like "*pip install*"
    log: ${user} installs packages inside a job.

  # With no cluster or snapshot, Slurm's tables are empty and this rule does not fire.
  - name: past-the-reservation
    when: now + time > slurm_reservation.end
    warn: The reservation ends on ${slurm_reservation.end}, before this job's time is up.

exceptions:
  - name: climate-runs-longer
    accounts: [climate]
    waive: [max-time]
    when: time <= 7d
    reason: Granted by the allocation committee.
  - name: benchmarks
    users: [bench]
    groups: [hpc-staff]
    waive: [approve-big]
    from: 2025-01-01

tests:
  - {submit: -p gpu -n8, accept: {partition: gpu-cpu}}
  - {submit: -p gpu --gpus=1, accept: {partition: gpu}}
  - {submit: -p viz --gpus=1 -c60, reject: gpu-reserve}
  - {submit: -C haswell, accept: {constraint: null}, warn: retired-feature}
  - {submit: -w n1, accept: true}
  - {submit: -n2048, accept: {held: true}, warn: approve-big}
  - {submit: -n2048, groups: [hpc-staff], accept: {held: false}, warn: []}
  - {submit: -t 7-0, reject: max-time}
  - {submit: -t 7-0 -A climate, accept: true}
  - {submit: -t 8-0 -A climate, reject: max-time}
  - {submit: -o /home/alice/out, reject: output-to-scratch}
  - {submit: --array=1-1000, accept: {array_throttle: 200}}
  - {submit: -c8, accept: {env("OMP_NUM_THREADS"): "8"}}
  - {alloc_node: portal, env: {PORTAL_APP: lab}, accept: {admin_comment: '{"app": "lab"}'}}
  - {script: module load cuda, warn: module-version}
  - {script: module load gcc, warn: []}
