# Modelled on the public job_submit.lua of NYU's Greene, as of January 2023. It is not NYU's own
# policy. The users, the reservations' names and the maintenance day are made up.
version: 1
cluster: greene
default_partition: cs

sets:
  staff:     [ada1, ben2, cho3]
  blocked:   [eve4]
  xwang:     [xia5]
  chemistry: [bob]
  cds:       [carol]
  cilvr:     [cyd6]
  tandon:    [tam7]
  stake:     [$cds, $cilvr, $chemistry, $tandon]
  plus:      [pat8]
  # The order in which CPU partitions are offered
  batch_order:       [xwang, chem_cpu0, cl, cm, cs, cpu_a100_2, cpu_gpu]
  interactive_order: [xwang, chem_cpu0, cs, cm, cpu_a100_2, cpu_a100_1, cpu_gpu, cl]

tables:
  # CPUs and memory are for one node. An empty cell sets no limit.
  cpu_partitions: {file: cpu-partitions.csv}

  # The most CPUs and memory that a node's GPUs bring, by ladder and number of GPUs
  ceilings: {file: ceilings.csv}

  gpu_partitions:  # in the order in which they are offered
    - {name: cds_rtx_d,        type: rtx8000, ladder: standard, users: $cds}
    - {name: cds_rtx_a,        type: rtx8000, ladder: standard, users: $cds}
    - {name: cds_dgx_d,        type: v100,    ladder: dgx,      users: $cds}
    - {name: cilvr_a100_1,     type: a100,    ladder: a100,     users: $cilvr}
    - {name: cds_a100_2,       type: a100,    ladder: a100,     users: $cds}
    - {name: chemistry_a100_2, type: a100,    ladder: a100,     users: $chemistry}
    - {name: tandon_a100_2,    type: a100,    ladder: a100,     users: $tandon}
    - {name: tandon_a100_1,    type: a100,    ladder: a100,     users: $tandon}
    - {name: stake_a100_2,     type: a100,    ladder: a100,     users: $stake}
    - {name: stake_a100_1,     type: a100,    ladder: a100,     users: $stake}
    - {name: rtx8000,          type: rtx8000, ladder: standard}
    - {name: v100,             type: v100,    ladder: standard}
    - {name: a100_2,           type: a100,    ladder: a100}
    - {name: a100_1,           type: a100,    ladder: a100}
    - {name: gpu_misc_v100,    type: v100,    ladder: misc}
    - {name: mi50,             type: mi50,    ladder: mi50,     type_required: true}

  qos_list:  # in the order in which they are tried
    - {name: interact, up_to: 4h, interactive_only: true, max_cpus: 48, max_gpus: 4}
    - {name: cpuplus, for: cpu, up_to: 7d, users: $plus}
    - {name: cpu48,   for: cpu, up_to: 48h}
    - {name: cpu168,  for: cpu, up_to: 7d, over: 48h}
    - {name: cpulow,  for: cpu, up_to: 12h, only_if_named: true}
    - {name: gpuamd,  for: gpu, up_to: 48h, type: mi50}
    - {name: gpuplus, for: gpu, up_to: 7d, users: $plus}
    - {name: gpu48,   for: gpu, up_to: 48h}
    - {name: gpu168,  for: gpu, up_to: 7d, over: 48h}
    - {name: cds,     for: gpu, up_to: 7d, account: cds}

define:
  node_memory: if(all_memory, 0G, memory_per_node)
  user_allowed: not exists(row.users) or user in row.users

  cpu_partition_fits: >
    user_allowed and cpus_per_node <= row.cpus and nodes <= row.nodes and not time > row.max_time
    and node_memory >= row.min_memory and node_memory <= row.max_memory
    and node_memory / cpus_per_node >= row.min_per_cpu
    and node_memory / cpus_per_node <= row.max_per_cpu
    and (row.name != "mi50" or len(partitions) == 1)
  cpu_order: if(interactive, interactive_order, batch_order)
  # A job that fills a 48-CPU node is offered one partition only.
  full_node_home: if(node_memory <= 180G, "cs", "cm")
  fills_node: >
    cpus_per_node == 48 and node_memory <= 300G and nodes <= cpu_partitions[full_node_home].nodes

  gpu_partition_fits: >
    user_allowed and if(exists(gpu_type), gpu_type == row.type, not row.type_required)
    and cpus_per_node <= ceilings[row.ladder, gpus_per_node].cpus
    and node_memory <= ceilings[row.ladder, gpus_per_node].memory
    and (account != "cds" or row.name in ["cds_rtx_d", "cds_dgx_d", "cds_rtx_a", "v100"])
    and (qos != "cds" or row.name in ["cds_rtx_d", "cds_dgx_d"])

  qos_fits: >
    user_allowed and time <= row.up_to
    and not (time <= row.over or cpus > row.max_cpus or gpus > row.max_gpus)
    and (interactive or not row.interactive_only)
    and (not exists(row.for) or row.for == if(gpus > 0, "gpu", "cpu"))
    and (not exists(row.type) or row.type == gpu_type)
    and (not exists(row.account) or row.account == account)

rules:
  - name: no-updates
    when: update
    reject: Jobs cannot be changed. Cancel this one and submit it again.

  - name: maintenance
    from: 2023-01-17
    until: 2023-01-17
    exempt: [$staff]
    reject: Greene is closed for maintenance today.

  - name: blocked-user
    when: user in blocked
    reject: You cannot submit jobs at present. Please write to the help desk.

  - name: defaults
    default: {time: 1h, nodes: "${nodes}", memory_per_node: 2G, requeue: false}

  - name: one-task-a-node
    when: not given(tasks) and not given(gpus_per_task)
    default: {tasks_per_node: 1}

  - name: one-thread
    when: gpus == 0
    default: {threads_per_core: 1}

  - name: mail-address
    when: given(mail_type) and user matches "[A-Za-z]+[0-9]+"
    default:
      mail_user: ${user}@nyu.edu

  - name: gpu-type
    when: exists(gpu_type) and gpu_type not in ["v100", "rtx8000", "a100", "mi50"]
    reject: There is no GPU type ${gpu_type}. Choose v100, rtx8000, a100 or mi50.
    code: gres
    stop: true

  - name: cpu-for-each-gpu
    when: cpus_per_node < gpus_per_node
    reject: Ask for at least one CPU for each GPU.
    try: --cpus-per-task=${ceil(gpus_per_node / tasks_per_node)}
    code: cpus

  # Each partition that a job names must fit it.
  - name: named-cpu-partitions
    when: given(partition) and gpus == 0
    select:
      first: cpu_partitions
      where: row.name in partitions and not cpu_partition_fits
    reject: ${row.name} does not take this job. Leave out --partition to get all that do.
    code: partition

  - name: named-gpu-partitions
    when: given(partition) and gpus > 0
    select:
      first: gpu_partitions
      where: row.name in partitions and not gpu_partition_fits
    reject: ${row.name} does not take this job. Leave out --partition to get all that do.
    code: partition

  - name: named-kind
    when: >
      given(partition)
      and if(gpus > 0, partition not in gpu_partitions, partition not in cpu_partitions)
    reject: ${partition} is no partition for ${if(gpus > 0, "GPU", "CPU-only")} jobs.
    code: partition

  # A job that names none gets all that fit.
  - name: route-cpu
    when: not given(partition) and gpus == 0
    select:
      all: cpu_partitions
      where: >
        cpu_partition_fits and if(fills_node, row.name == full_node_home, row.name in cpu_order)
      otherwise:
        reject: No partition takes ${cpus_per_node} CPUs and ${node_memory} a node for ${time}.
        code: partition
    set:
      partition: ${common(cpu_order, row.name)}

  - name: route-gpu
    when: not given(partition) and gpus > 0
    select:
      all: gpu_partitions
      where: gpu_partition_fits
      otherwise:
        reject: No partition gives ${cpus_per_node} CPUs and ${node_memory} a node to these GPUs.
        code: partition
    set:
      partition: ${row.name}

  - name: pick-qos
    select:
      first: qos_list
      where: qos_fits and if(given(qos), row.name == qos, not row.only_if_named)
      otherwise:
        reject: ${if(given(qos), "The QOS that you named does not take", "No QOS takes")} this job.
        code: qos
    set:
      qos: ${row.name}

  - name: long-gpu-job
    when: qos == "gpu168"
    warn: Your GPU jobs of over 48 hours can use 4 GPUs in all at one time.

  - name: test-reservations
    when: >
      reservation in ["gpu-bench", "gpu-test"]
      and (nodes > 1 or node_memory > 360G or gpus == 0
           or time > if(reservation == "gpu-bench", 4h, 20min))
    reject: >
      ${reservation} takes GPU jobs of one node and up to 360G, for 4 hours in gpu-bench and
      20 minutes in gpu-test.

  - name: bench-shape
    when: reservation == "gpu-bench" and (gres_count("gpu:rtx8000") != 4 or cpus_per_task != 48)
    reject: gpu-bench takes only jobs with four rtx8000 and 48 CPUs a task.

tests:
  - submit: ""
    accept: {partition: [cs, cpu_a100_2, cpu_gpu], qos: cpu48, time: 1h, nodes: 1, tasks: 1,
             memory_per_node: 2G, requeue: false, given(threads_per_core): true}
  - {submit: -c48 --mem=180G -t 24:00:00, accept: {partition: cs, qos: cpu48}}
  - {submit: -c4 --mem=200G -t 72:00:00, accept: {partition: [cl, cm], qos: cpu168}}
  - submit: --gres=gpu:1 -c8 --mem=64G -t 10:00:00
    accept: {partition: [rtx8000, v100, a100_2, a100_1, gpu_misc_v100], qos: gpu48}
  - submit: --gres=gpu:a100:2 -c8 -t 100:00:00
    accept: {partition: [a100_2, a100_1], qos: gpu168}
    warn: long-gpu-job
  - {submit: --gres=gpu:v100:1 -c24, reject: route-gpu}
  - {submit: --gres=gpu:2 -c1, reject: cpu-for-each-gpu, try: --cpus-per-task=2}
  - {submit: -p cl --mem=2G, reject: named-cpu-partitions}
  - {submit: -t 8-0, reject: pick-qos}

  # Who may submit, and the defaults
  - {date: 2023-01-17, reject: maintenance}
  - {date: 2023-01-17, user: ada1, accept: true}
  - {user: eve4, reject: blocked-user}
  - {submit: --requeue, accept: {requeue: true}}
  - {submit: --mail-type=END, user: pat8, accept: {mail_user: pat8@nyu.edu, qos: cpuplus}}
  - {submit: --mail-type=END, accept: {mail_user: null}}
  - {submit: "", update: Comment=hello, reject: no-updates}

  # CPU partitions
  - {user: xia5, accept: {partition: [xwang, cs, cpu_a100_2, cpu_gpu]}}
  - {submit: -c48, user: bob, accept: {partition: cs}}
  - {submit: -c48 --mem=192G, accept: {partition: cm}}
  - {submit: -c48 --mem=185G, reject: route-cpu}
  - {submit: -c48 --mem=301G, accept: {partition: [cm, cpu_a100_2]}}
  - submit: -c4 --mem=40G
    command: salloc
    accept: {partition: [cs, cm, cpu_a100_2, cpu_a100_1, cpu_gpu, cl], qos: interact}
  - {submit: "-p cs,cpu_a100_1", accept: {partition: [cs, cpu_a100_1]}}
  - {submit: "-p cs,cl", reject: named-cpu-partitions}
  - {submit: -p xwang, reject: named-cpu-partitions}
  - {submit: -p v100, reject: named-kind}
  - {submit: -p mi50, accept: true}
  - {submit: "-p mi50,cs", reject: named-cpu-partitions}

  # GPU partitions
  - {submit: --gres=gpu:k80:1, reject: gpu-type}
  - {submit: --gres=gpu:mi50:8 -c96, accept: {partition: mi50, qos: gpuamd}}
  - {submit: --gres=gpu:5 -c5, reject: route-gpu}
  - {submit: --gres=gpu:5 -c5, user: carol, accept: {partition: cds_dgx_d}}
  - submit: --gres=gpu:a100:1
    user: bob
    accept: {partition: [chemistry_a100_2, stake_a100_2, stake_a100_1, a100_2, a100_1]}
  - submit: --gres=gpu:1 -A cds
    user: carol
    accept: {partition: [cds_rtx_d, cds_rtx_a, cds_dgx_d, v100], qos: gpu48}
  - submit: --gres=gpu:1 -A cds -q cds
    user: carol
    accept: {partition: [cds_rtx_d, cds_dgx_d], qos: cds}
  - {submit: -p v100 --gres=gpu:2 -c24 --mem=300G, accept: true}
  - {submit: "-p v100,gpu_misc_v100 --gres=gpu:2 -c24", reject: named-gpu-partitions}
  - {submit: -p v100 --gres=gpu:a100:1, reject: named-gpu-partitions}
  - {submit: -p cs --gres=gpu:1, reject: named-kind}

  # QOS and reservations
  - {submit: -t 48:00:00, accept: {qos: cpu48}}
  - {submit: -q cpu168 -t 48:00:00, reject: pick-qos}
  - {submit: -q cpulow, accept: {qos: cpulow}}
  - {submit: -q gpu48, reject: pick-qos}
  - {submit: -q normal, reject: pick-qos}
  - {submit: -N2 -c25, command: salloc, accept: {qos: cpu48}}
  - {submit: --gres=gpu:1 -t 7-0, user: pat8, accept: {qos: gpuplus}}
  - {submit: --reservation=gpu-test --gres=gpu:1 -t 20, accept: true}
  - {submit: --reservation=gpu-test --gres=gpu:1 -t 21, reject: test-reservations}
  - {submit: --reservation=gpu-test -t 20, reject: test-reservations}
  - {submit: --reservation=gpu-bench --gres=gpu:rtx8000:2 -c24, reject: bench-shape}

  # Where the Lua goes wrong
  - {submit: -c4 --mem-per-cpu=50G -t 72:00:00, accept: {partition: [cl, cm], memory: 200G}}
  - {submit: -n40, accept: {nodes: 1, partition: [cs, cpu_a100_2]}}
  - {submit: -N1 -n40, accept: {tasks_per_node: 40}}
  - {submit: --gpus=a100:1, accept: {partition: [a100_2, a100_1], qos: gpu48}}
  - {submit: --gpus-per-node=v100:1, accept: {partition: [v100, gpu_misc_v100], qos: gpu48}}
  - {submit: --reservation=gpu-bench --gres=gpu:rtx8000:4 -c48 -t 240, accept: true}
  - {submit: -c80 --mem=2G, reject: route-cpu}
