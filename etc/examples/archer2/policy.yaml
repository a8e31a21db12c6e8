# Modelled on the public job_submit.lua of EPCC's ARCHER2. It is not EPCC's own policy.
version: 1
cluster: archer2

node_types:
  cpu: {cores: 128}
  gpu: {cores: 128, gpus: "mi210:4"}  # the model is assumed

partitions:  # the first name that matches counts
  "*standard*": {nodes: [cpu], whole_nodes: force}
  "*highmem*":  {nodes: [cpu], whole_nodes: force}
  "*gpu*":      {nodes: [gpu], require_gpu: true}
  "*serial*":   {nodes: [cpu], max_nodes: 1}

rules:
  - name: partition-required
    when: not given(partition)
    reject: Choose a partition with --partition.
  - name: no-memory-request
    when: partition like ["*standard*", "*highmem*"] and given(memory)
    reject: Jobs in ${partition} get whole nodes with all their memory. Do not ask for memory.
  - name: no-gpu-task-count
    when: partition.name == "*gpu*" and given(tasks) and not given(tasks_per_node)
    reject: A GPU job gets one task for each GPU. Leave out --ntasks.
  - name: gpu-shape
    when: partition.name == "*gpu*" and gpus > 0
    set: {tasks: "${gpus}", cpus_per_task: "${partition.cores / partition.gpus}"}
  - name: serial-is-shared
    when: partition.name == "*serial*" and exclusive
    reject: Nodes in ${partition} are shared. Leave out --exclusive.
  - name: several-nodes-whole
    when: not exists(partition.name) and nodes > 1 and not exclusive
    reject: A job on several nodes must take them whole.
    try: --exclusive
  - name: no-named-nodes
    when: (given(nodelist) or given(exclude)) and partition not like "*maintenance*"
    reject: Jobs cannot choose their nodes. Leave out --nodelist and --exclude.

  - name: qos-required
    when: not given(qos)
    reject: Choose a QOS with --qos.
  - name: reservation-qos
    when: >
      given(reservation)
      and qos not like if(reservation like "*shortqos*", "*short*", "*reservation*")
    reject: The reservation shortqos needs the QOS short, and any other the QOS reservation.
  - name: short-reservation
    when: qos like "*short*"
    set: {reservation: shortqos}
  - name: long-needs-time
    when: qos like "*long*" and not (given(time) and time > 24h)
    reject: The QOS ${qos} is for jobs that ask for more than 24 hours.
  - name: short-time
    when: not given(time) and qos like "*short*"
    warn: You gave no time limit, so the job gets 20 minutes.
    set: {time: 20min}
  - name: no-time
    when: not given(time) and qos not like "*short*"
    warn: You gave no time limit. A job that has one can start sooner.
  - name: work-dir
    when: work_dir not like ["/lustre*", "/mnt/lustre/a2fs*"] and partition not like "*serial*"
    warn: Compute nodes see only the parallel file system, and "${work_dir}" is not on it.

tests:
  - {submit: -p standard -q standard -N4 -t 60 -D /lustre/x, accept: {exclusive: true}, warn: []}
  - {submit: -p standard -q standard -N4 -t 60 -D /lustre/x --mem=10G, reject: no-memory-request}
  - {submit: -p standard -q standard -N4 -t 60 -D /home/x, warn: work-dir, message: /home/x}
  - {submit: -p standard -q standard -N4 -t 60 -D /lustre/x -w nid001, reject: no-named-nodes}
  - submit: -p standard -q standard -N4 -t 60 -D /lustre/x --reservation=r1
    reject: reservation-qos
  - submit: -p standard -q short -D /lustre/x
    accept: {reservation: shortqos, time: 20min}
    warn: short-time
  - {submit: -p standard -q long -t 1440, reject: long-needs-time}
  - {submit: -p standard -q long -t 1441, accept: true}
  - {submit: -p gpu -q gpu --gres=gpu:2, accept: {tasks: 2, cpus_per_task: 32}}
  - {submit: -p gpu -q gpu --gres=gpu:2 -n 8, reject: no-gpu-task-count}
  - {submit: -p serial -q serial -N2, reject: max-nodes}

  # The other rules
  - {submit: -q standard, reject: partition-required}
  - {submit: -p highmem -q standard --mem-per-cpu=1G, reject: no-memory-request}
  - {submit: -p gpu -q gpu, reject: require-gpu}
  - submit: -p gpu -q gpu -N1 --gres=gpu:2 --ntasks-per-node=2 -c4
    accept: {tasks: 2, cpus_per_task: 32}
  - {submit: -p serial -q serial --exclusive, reject: serial-is-shared}
  - {submit: -p serial -q serial -t 60 -D /home/x, warn: []}
  - {submit: -p maintenance -q standard -N2, reject: several-nodes-whole, try: --exclusive}
  - {submit: -p maintenance -q standard -N2 --exclusive -x cpu-1, accept: true}
  - {submit: -p standard -q standard -x cpu-1, reject: no-named-nodes}
  - {submit: -p standard, reject: qos-required}
  - {submit: -p standard -q standard --reservation=shortqos, reject: reservation-qos}
  - {submit: -p standard -q short --reservation=shortqos, accept: true}
  - {submit: -p standard -q reservation --reservation=r1, accept: {reservation: r1}}
  - {submit: -p standard -q long, reject: long-needs-time}
  - {submit: -p standard -q standard -D /mnt/lustre/a2fs-work1, accept: {time: null}, warn: no-time}

  # Where the Lua goes wrong
  - {submit: -p gpu -q gpu --gres=gpu:mi210:2, accept: {tasks: 2, cpus_per_task: 32}}
  - {submit: -p gpu -q gpu --gpus=8, accept: {tasks: 8, nodes: 2}}
  - {submit: -p standard -q standard --mem=0, reject: no-memory-request}
  - {submit: -p gpu -q gpu -N2 --gres=gpu:4, accept: {tasks: 8}}
  - {submit: "-p standard,gpu -q gpu --gres=gpu:2", accept: {partition: gpu, tasks: 2}}
  - {submit: -p standard -q long -t 2-0, update: TimeLimit=60, reject: long-needs-time}
  - {submit: -p serial -q serial --mem=1G, update: Partition=standard, reject: no-memory-request}
  - {submit: -p standard -q standard -t 20, update: QOS=short, accept: {reservation: shortqos}}
