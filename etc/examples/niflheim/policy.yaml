# Modelled on the public job_submit.lua of DTU's Niflheim. It is not DTU's own policy.
version: 1
cluster: niflheim
exempt: [root]

node_types:
  xeon24: {cores: 24}
  xeon32: {cores: 32}
  xeon40: {cores: 40}
  xeon56: {cores: 56}
  epyc96: {cores: 96}
  sm3090: {cores: 80, gpus: 10}
  a100:   {cores: 128, gpus: 4}
  h200:   {cores: 96, gpus: 4}

partitions:
  xeon24*: {nodes: [xeon24]}
  xeon32*: {nodes: [xeon32]}
  xeon40*: {nodes: [xeon40], columns: {full_nodes_only: true}}
  xeon56*: {nodes: [xeon56], columns: {full_nodes_only: true}}
  epyc96*: {nodes: [epyc96], columns: {full_nodes_only: true}}
  sm3090*: {nodes: [sm3090], require_gpu: true}
  a100*:   {nodes: [a100], require_gpu: true}
  h200*:   {nodes: [h200], require_gpu: true}
  xeon24_test: {nodes: [xeon24], max_time: 30min}  # made up, as a partition with a short limit

define:
  interactive_cap: min(4h, row.max_time)

rules:
  - name: script-arguments
    when: len(arguments) > 10 or len(join(arguments, " ")) >= 1024
    reject: A script can have 10 arguments, of 1024 characters in all. Put the rest in a file.
    code: text_too_long

  - name: reserved-name
    when: job_name == "MAINT"
    reject: The job name MAINT is reserved.

  - name: known-partition
    when: not given(partition) or not exists(partition.name)
    reject: Choose a partition with --partition. sinfo lists them.
    code: partition
    stop: true

  - name: interactive
    when: interactive
    warn: This is an interactive job.

  - name: interactive-time
    description: An interactive job gets 4 hours, or the shortest limit among its partitions.
    when: interactive
    select:
      first: partitions
      order_by: max_time
      where: partitions like row.name and (not given(time) or time > interactive_cap)
    warn: Its time limit is set to ${interactive_cap}.
    set:
      time: ${interactive_cap}

  - name: big-memory
    when: >
      partition like "*xeon32_*" and not (given(memory) and
      if(given(memory_per_cpu), memory_per_cpu >= 21875M, memory_per_node >= 700000M))
    reject: ${partition} is for jobs that ask for at least 700000M a node or 21875M a CPU.
    code: memory

  - name: one-node
    when: not given(nodes)
    warn: You gave no node count, so the job gets one node.
    set: {nodes: 1}

  - name: one-task-a-node
    when: not given(tasks) and not given(tasks_per_node)
    warn: You gave no task count, so the job gets one task a node.
    set:
      tasks: ${nodes}

  - name: zero-memory
    when: all_memory
    reject: Ask for the memory that the job needs, not for 0.
    code: memory

  - name: full-nodes
    when: >
      partition.gpus == 0 and (partition.full_nodes_only or max_nodes > 1)
      and tasks * cpus_per_task != max_nodes * partition.cores
    reject: >
      In ${partition} this job must use all ${max_nodes * partition.cores} cores of its nodes.
      You asked for ${tasks * cpus_per_task}.
    code: tasks

  - name: fixed-partition
    freeze: [partition]

  - name: fixed-size
    when: update and (given(nodes) or given(tasks))
    reject: A job's node and task counts cannot be changed. Submit it again.

tests:
  - {submit: -p xeon40 -N1 -n40, accept: true, warn: []}
  - {submit: -p xeon40 -N1 -n20 -c2, accept: true}
  - {submit: -p xeon40 -N1 -n20, reject: full-nodes}
  - {submit: -p xeon24_512 -n4, accept: {nodes: 1, max_nodes: 1}, warn: one-node}
  - {submit: -p xeon24 -N2 -n24, reject: full-nodes}
  - {submit: -p xeon56 -N2 --ntasks-per-node=56, accept: {tasks: 112}, warn: []}
  - {submit: -N1 -n1, reject: known-partition}
  - {submit: -p xeon32_4096 -N1 -n8 --mem=100G, reject: big-memory}
  - submit: -p xeon24 -t 600
    command: salloc
    accept: {time: 240min}
    warn: [interactive, interactive-time, one-node, one-task-a-node]
  - {submit: -p a100 -N1 -n8, reject: require-gpu}
  - {submit: -p xeon24 -N1 -n1, update: Partition=xeon56, reject: fixed-partition}

  # The other rules
  - {submit: -N1 -n1 -J MAINT, user: root, accept: true}
  - {submit: -p xeon24 job.sh 1 2 3 4 5 6 7 8 9 10, script: hostname, accept: true}
  - {submit: -p xeon24 job.sh 1 2 3 4 5 6 7 8 9 10 11, script: hostname, reject: script-arguments}
  - name: an argument of 1024 characters is too long
    submit: "-p xeon24 job.sh \
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\
      xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
    script: hostname
    reject: script-arguments
  - {submit: -p xeon24 -J MAINT, reject: reserved-name}
  - {submit: -p batch, reject: known-partition}
  - submit: -p xeon24 -N1 -n1 -t 60
    command: salloc
    accept: {time: 1h}
    warn: [interactive]
  - submit: -p xeon24,xeon24_test -N1 -n1
    command: salloc
    accept: {time: 30min, partition: [xeon24, xeon24_test]}
    warn: [interactive, interactive-time]
  - {submit: -p xeon32_4096 -N1 -n1, reject: big-memory}
  - {submit: -p xeon32_4096 -N1 -n1 --mem=699999M, reject: big-memory}
  - {submit: -p xeon32_4096 -N1 -n1 --mem=700000M, accept: true}
  - {submit: -p xeon32_4096 -N1 -n1 --mem-per-cpu=21875M, accept: true}
  - {submit: -p xeon24 -N2 -c24, accept: {tasks: 2}, warn: one-task-a-node}
  - {submit: -p xeon24 --mem=0, reject: zero-memory}
  - {submit: -p xeon24 --mem-per-cpu=0, reject: zero-memory}
  - {submit: -p xeon24 -N1-2 -n24, reject: full-nodes}
  - {submit: -p a100 -N2 -n2 --gres=gpu:1, accept: true}
  - {submit: -p xeon24 -N1 -n1, update: JobName=MAINT, reject: reserved-name}
  - {submit: -p xeon24 -N1 -n1 --mem=1G, update: MinMemoryNode=0, reject: zero-memory}
  - {submit: -p xeon24 -N1 -n2, update: NumNodes=1, reject: fixed-size}
  - {submit: -p xeon24 -N1 -n2, update: NumTasks=2, reject: fixed-size}
  - {submit: -p xeon24 -N1 -n2, update: JobName=second, accept: {tasks: 2}, warn: []}

  # Where the Lua goes wrong
  - {submit: -p a100 -N1 -n1 --gpus=1, accept: true}
  - {submit: -p a100 -N1 -n1 --gres=gpu:0, reject: require-gpu}
  - {submit: -p a100 -N1 -n1 --gpus=1 --mem-per-gpu=0, reject: zero-memory}
  - {submit: "-p xeon24,batch -N1 -n1", accept: {partition: xeon24}}
  - {submit: "-p xeon24,xeon40 -N1 -n20", accept: {partition: xeon24}}
  - {submit: "-p xeon24,a100 -N1 -n8", accept: {partition: xeon24}}
  - {submit: -p xeon24 -N1 -n1 -t 60, command: salloc, update: TimeLimit=600, accept: {time: 4h}}
