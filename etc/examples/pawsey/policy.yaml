# Modelled on the public cli_filter.lua of Pawsey's Setonix. It is not Pawsey's own policy.
# The script asks the cluster for its hardware, so the nodes here are made up.
# All is enforced in the controller, but for steps, which only the cli_filter sees.
version: 1
cluster: setonix
default_partition: work

node_types:
  cpu: {cores: 128, threads_per_core: 2, memory: 230G,
        features: [cpu, work, debug, askaprt, copy, mwa-asvocopy]}
  big: {cores: 128, threads_per_core: 2, memory: 980G, features: [cpu, highmem]}
  gpu: {cores: 64, threads_per_core: 2, gpus: 8, tmp: 3500G, gres: {tmp: 3500G},
        features: [gpu, work, debug, highmem, quantum]}

partitions:
  work:         {nodes: [cpu], default_memory_per_core: 1840M}
  debug:        {like: work}
  askaprt:      {like: work}
  copy:         {like: work}
  mwa-asvocopy: {like: work}
  highmem:      {nodes: [big], default_memory_per_core: 7840M}
  gpu:          {nodes: [gpu], columns: {memory_per_gpu: 29440M}}  # DefMemPerGPU in slurm.conf
  gpu-dev:      {like: gpu}
  gpu-highmem:  {like: gpu}
  mwa-gpu:      {like: gpu}
  quantum:      {like: gpu}
  acceptance:   {nodes: [cpu, big, gpu]}

options:
  gpu-srange:    {help: "The GPUs' clock range, as MIN-MAX in MHz"}
  gpu-power-cap: {type: number, help: The most power that a GPU may draw in watts}

tables:
  gpu_twins:
    - {name: work, twin: gpu}
    - {name: debug, twin: gpu-dev}
    - {name: highmem, twin: gpu-highmem}

define:
  # A job in acceptance is judged as if it were in the partition that its constraint names.
  flavour: first(common(features, ["work", "debug", "highmem"]))
  as_if: >
    if(partition != "acceptance", partition,
    if("cpu" in features and exists(flavour), flavour,
    if("gpu" in features and exists(flavour), gpu_twins[flavour].twin,
    first(common(features, ["askaprt", "copy", "mwa-asvocopy", "quantum"])))))
  node_gpus: partitions[as_if].gpus
  on_cpus: node_gpus == 0
  on_gpus: node_gpus > 0
  cores_per_gpu: partitions[as_if].cores / node_gpus
  core_memory: partitions[as_if].default_memory_per_core
  gpu_job_memory: partitions[as_if].memory_per_gpu
  most_tmp: partitions[as_if].tmp - (node_gpus - 1) * 128G
  asks_memory: given(memory) and not all_memory
  asks_power: given(option("gpu-srange")) or given(option("gpu-power-cap"))

rules:
  - name: one-thread
    default: {threads_per_core: 1}

  - name: power-needs-gpus
    when: on_cpus and asks_power
    reject: --gpu-srange and --gpu-power-cap are for the GPU partitions.
  - name: node-memory
    when: on_cpus and not asks_memory and (exclusive or all_memory)
    set:
      memory_per_node: ${core_memory * partitions[as_if].cores}
  - name: cpu-memory
    when: on_cpus
    default:
      memory_per_cpu: ${core_memory / threads_per_core}

  - name: power-needs-exclusive
    when: on_gpus and asks_power and not exclusive
    reject: --gpu-srange and --gpu-power-cap act on a whole node.
    try: --exclusive
  - name: no-cpu-request
    when: on_gpus and (given(cpus_per_task) or given(cpus_per_gpu) or given(cores_per_socket))
    reject: Each GPU comes with ${cores_per_gpu} cores. Ask for GPUs, not for CPUs.
    code: cpus
  - name: no-memory-request
    when: on_gpus and asks_memory
    reject: Each GPU comes with ${gpu_job_memory}. Ask for GPUs, not for memory.
    code: memory
  - name: needs-gpus
    when: on_gpus and gpus == 0 and not exclusive
    reject: A job in ${partition} must ask for GPUs, or for whole nodes.
    try: --gpus-per-node=1
    code: gres
  - name: tmp-share
    when: on_gpus and not exclusive and gres_size("tmp") > most_tmp
    reject: A job that shares its node can have ${most_tmp} of tmp.
    code: gres
  - name: whole-gpu-node
    when: on_gpus and exclusive
    set: {gpus_per_node: "${node_gpus}"}
    add: {gres: "tmp:${partitions[as_if].tmp}"}
  - name: gpu-cpus
    when: on_gpus
    default:
      cpus_per_gpu: ${round(cores_per_gpu * threads_per_core)}

  - name: step-power
    at: client
    steps: true
    when: step and on_cpus and asks_power
    reject: --gpu-srange and --gpu-power-cap are for the GPU partitions.
  - name: step-memory
    at: client
    steps: true
    when: step and on_gpus and asks_memory
    reject: Each GPU comes with ${gpu_job_memory}. Ask for GPUs, not for memory.
  - name: step-tmp
    at: client
    steps: true
    when: step and on_gpus and not exclusive and gres_size("tmp") > most_tmp
    reject: A step that shares its node can have ${most_tmp} of tmp.

tests:
  - {submit: -p work, accept: {memory_per_cpu: 1840M, threads_per_core: 1}}
  - {submit: -p work --threads-per-core=2, accept: {memory_per_cpu: 920M}}
  - {submit: -p work --exclusive, accept: {memory_per_node: 235520M}}
  - {submit: -p work --mem=0, accept: {memory_per_node: 235520M, all_memory: false}}
  - {submit: -p gpu --gpus=2, accept: {cpus_per_gpu: 8}}
  - {submit: -p gpu, reject: needs-gpus}
  - {submit: -p gpu --gpus=1 -c4, reject: no-cpu-request, message: 8 cores}
  - {submit: -p gpu --gpus=1 --mem=8G, reject: no-memory-request, message: 29440M}
  - {submit: -p gpu -c4, command: step, accept: true}
  - {submit: -p gpu --exclusive, accept: {gpus_per_node: 8, gres_size("tmp"): 3500G}}
  - {submit: "-p gpu --gres=gpu:1,tmp:2604G", accept: true}
  - {submit: "-p gpu --gres=gpu:1,tmp:2605G", reject: tmp-share}
  - submit: -p acceptance -C 'gpu&work' --gpus=1
    accept: {partition: acceptance, cpus_per_gpu: 8}

  # The other rules
  - {submit: "", accept: {partition: work, memory_per_cpu: 1840M}}
  - {submit: -p work --mem=10G --exclusive, accept: {memory_per_node: 10G}}
  - {submit: -p acceptance -C 'cpu&highmem', accept: {memory_per_cpu: 7840M}}
  - {submit: -p acceptance -C copy, accept: {memory_per_cpu: 1840M}}
  - {submit: -p acceptance -C quantum, reject: needs-gpus}
  - {submit: -p acceptance -C gpu -c4, accept: {memory: null}}
  - {submit: -p work --gpu-srange=800-1200, reject: power-needs-gpus}
  - {submit: -p gpu --gpus=1 --gpu-power-cap=300, reject: power-needs-exclusive}
  - {submit: -p gpu --exclusive --gpu-power-cap=300, accept: true}
  - {submit: -p gpu --gpus=1 --cpus-per-gpu=4, reject: no-cpu-request}
  - {submit: -p gpu --gpus=1 --cores-per-socket=4, reject: no-cpu-request}
  - {submit: -p gpu --gpus=1 --threads-per-core=2, accept: {cpus_per_gpu: 16}}
  - {submit: -p gpu -n2 --gpus-per-task=1, accept: {cpus_per_gpu: 8}}
  - {submit: -p gpu --gpus-per-node=1 --mem=0, accept: true}
  - {submit: -p gpu --mem=8G, command: step, reject: step-memory}
  - {submit: -p gpu --gres=tmp:2605G, command: step, reject: step-tmp}
  - {submit: -p gpu --gpu-power-cap=300, command: step, accept: true}
  - {submit: -p work --gpu-power-cap=300, command: step, reject: step-power}

  # Where the Lua goes wrong
  - {submit: "-p gpu,gpu-dev --gpus=1", accept: {partition: [gpu, gpu-dev], cpus_per_gpu: 8}}
  - {submit: "-p gpu,gpu-dev --gpus=1 --mem=8G", reject: no-memory-request}
  - {submit: -p gpu --gpus=1, update: MinMemoryNode=8000, reject: no-memory-request}
  - {submit: -p work, update: Partition=gpu, reject: needs-gpus}
