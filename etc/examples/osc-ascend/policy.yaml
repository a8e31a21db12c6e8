# Modelled on the Ohio Supercomputer Center's public page for Next Gen Ascend. It is not OSC's own
# policy. "Assumed" marks what the page does not give. The page's GB are GiB.
version: 1
cluster: ascend
help: oschelp@osc.edu
default_partition: batch  # assumed

node_types:
  dual: {count: 250, cores: 120, sockets: 2, memory: 483240M, gpus: "a100:2", gpu_memory: 40G,
         tmp: 1920G}
  # The page counts only the two that are there for testing; max_nodes holds a job to as many.
  quad: {cores: 88, sockets: 2, memory: 943712M, gpus: "a100:4", gpu_memory: 80G, tmp: 12800G}

# As it stands, the plugin keeps a core for each GPU by narrowing jobs. That needs no change to
# slurm.conf, but many small jobs can still fill a node, and a narrowed job can wait longer. Prefer
# to let Slurm hold the reserve: second-partition.yaml has its two ways.
partition_defaults:
  cores_reserved_per_gpu: 1
  default_time: 1h  # assumed
  max_time: 7d
  modules: {require_version: reject}

partitions:
  nextgen:       {nodes: [dual], default_memory_per_core: 4027M, max_nodes: 16}
  quad:          {nodes: [quad], default_memory_per_core: 10724M, max_nodes: 2}
  batch:         {like: quad}  # its time and node limits are assumed
  debug-nextgen: {like: nextgen, max_time: 1h, max_nodes: 2}
  debug-quad:    {like: quad, max_time: 1h}

limits:
  user:    {cores: 5632, gpus: 96, running_jobs: 256, submitted_jobs: 1000}
  account: {cores: 5632, gpus: 96, running_jobs: 512}

sets:
  medicine: {file: medicine-accounts.txt}

rules:
  - name: medicine-dual-only
    description: College of Medicine projects run on the dual-GPU nodes only.
    when: account in medicine and partition not in ["nextgen", "debug-nextgen"]
    reject: Project ${account} can use only the dual-GPU nodes.
    try: --partition=nextgen
    code: partition

  - name: early-user
    description: Jobs of the early user period are tagged, so that they can be left uncharged.
    from: 2025-03-03
    until: 2025-03-31
    add: {admin_comment: early-user}

tests:
  # Memory
  - {submit: -p nextgen, accept: {memory_per_cpu: 4027M, time: 1h}}
  - {submit: -p quad -n4, accept: {memory_per_cpu: 10724M}}
  - {submit: -n1, accept: {partition: batch, memory_per_cpu: 10724M}}
  - {submit: -p nextgen -N1 --mem=483240M, accept: true}
  - {submit: -p nextgen -N1 --mem=483241M, reject: memory, try: --mem=483240M}
  - {submit: -p quad -N1 --mem=943713M, reject: memory, try: --mem=943712M}

  # One core is kept for each GPU
  - {submit: -p nextgen -N1 -n118, accept: true}
  - {submit: -p nextgen -N1 -n119, reject: gpu-reserve, try: --ntasks=118}
  - {submit: -p quad -N1 -n85, reject: gpu-reserve, try: --ntasks=84}
  - {submit: -p nextgen -N1 -n120 --gpus=1, accept: true}
  - {submit: -p nextgen -n200, accept: {nodes: 2, tasks_per_node: 100}}

  # Hardware
  - {submit: -p nextgen --gpus-per-node=3, reject: node-fit, message: It would fit in quad}
  - {submit: -p quad --gres=gpu:a100:4 --tmp=12000G, accept: true}
  - {submit: -p nextgen --tmp=2T, reject: node-fit}

  # Time and size
  - {submit: -p nextgen -N16 -t 7-0, accept: true}
  - {submit: -p nextgen -N17 -t 8-0, reject: [max-time, max-nodes]}
  - {submit: -p quad -N3, reject: max-nodes, try: --nodes=2}
  - {submit: -p debug-nextgen -N3, reject: max-nodes}
  - {submit: -p debug-quad -t 61, reject: max-time, try: "--time=01:00:00"}
  - {submit: -p nextgen --array=1-1000, accept: true}
  - {submit: -p nextgen --array=0-1000, reject: limits}
  - {submit: -p nextgen -t 60, update: TimeLimit=8-0, reject: max-time}

  # Modules
  - {submit: -p nextgen, script: module load intel, reject: module-version}
  - {submit: -p nextgen, script: module load intel/2021.10.0, accept: true}

  # College of Medicine
  - {submit: -p nextgen, user: carol, default_account: medicine-demo, accept: true}
  - submit: -p quad
    user: carol
    default_account: medicine-demo
    reject: medicine-dual-only
    try: --partition=nextgen
  - {submit: -A Medicine-Demo, user: carol, reject: medicine-dual-only}
  - {submit: "-A medicine-demo -p quad,nextgen", user: carol, accept: {partition: nextgen}}
  - submit: -A medicine-demo -p nextgen
    user: carol
    update: Partition=quad
    reject: medicine-dual-only

  # The early user period
  - {date: 2025-03-02 23:59, accept: {admin_comment: null}}
  - {date: 2025-03-03, accept: {admin_comment: early-user}}
  - {date: 2025-03-31 23:59, accept: {admin_comment: early-user}}
  - {date: 2025-04-01, accept: {admin_comment: null}}
