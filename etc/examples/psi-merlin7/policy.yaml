# Modelled on the Paul Scherrer Institute's public pages for Merlin7. It is not PSI's own policy.
# The nodes are from its hardware page, and the partitions from a later configuration page.
# "Assumed" marks what neither gives. Their GB are taken as GiB.
version: 1
cluster: merlin7
default_partition: general  # assumed

# No node has a local disk. One thread a core is assumed.
node_types:
  multicore: {count: 77, arch: x86_64, sockets: 2, cores: 128, memory: 512G, tmp: 0M}
  a100:      {count: 5, arch: x86_64, sockets: 2, cores: 128, memory: 512G, tmp: 0M,
              gpus: "a100:4", gpu_memory: 80G}
  gh:        {count: 8, arch: aarch64, sockets: 2, cores: 288, memory: 960G, tmp: 0M,
              gpus: "gh200:4", gpu_memory: 120G}

# The default memory is assumed: the most memory for one job over its most CPUs. Without a default,
# Slurm would give a job that asks for none all of a node's.
partitions:
  general:     {nodes: [multicore], default_time: 1d, max_time: 7d, max_cpus: 1024,
                max_memory: 1920G, default_memory_per_core: 1920M}
  daily:       {like: general, default_time: 1h, max_time: 1d}
  hourly:      {like: general, default_time: 30min, max_time: 1h, max_cpus: 2048, max_memory: 3840G}
  interactive: {like: general, default_time: 4h, max_time: 12h, max_cpus: 16, max_memory: 30G,
                max_nodes: 1}

  a100-general:     {nodes: [a100], default_time: 1d, max_time: 7d, max_gpus: 4}
  a100-daily:       {nodes: [a100], default_time: 1h, max_time: 1d, max_gpus: 8}
  a100-hourly:      {nodes: [a100], default_time: 30min, max_time: 1h, max_gpus: 8}
  a100-interactive: {nodes: [a100], default_time: 1h, max_time: 12h, max_gpus: 1, max_cpus: 16,
                     max_memory: 60G, max_nodes: 1, default_memory_per_core: 3840M}

  gh-general:     {like: a100-general, nodes: [gh]}
  gh-daily:       {like: a100-daily, nodes: [gh]}
  gh-hourly:      {like: a100-hourly, nodes: [gh]}
  gh-interactive: {like: a100-interactive, nodes: [gh], max_memory: 46G,
                   default_memory_per_core: 2944M}

rules:
  - name: one-architecture
    description: A job's partitions must all have the same architecture.
    when: len(partitions) > 1
    select: {first: partitions, where: row.name in partitions and row.arch != partition.arch}
    reject: A program runs on x86_64 or on aarch64, and your partitions (${partitions}) have both.
    code: partition

tests:
  # Hardware
  - {submit: -p hourly --tmp=10G, reject: node-fit}
  - {submit: -p general -N1 -n128 --mem=512G, accept: true}
  - {submit: -p general -N1 -n129, reject: node-fit}
  - {submit: -p general --gpus=1, reject: node-fit}
  - {submit: -p gh-daily -N1 -n288 --gres=gpu:gh200:4 --mem=960G, accept: true}
  - {submit: -p gh-daily --gres=gpu:a100:1, reject: node-fit}
  - {submit: -p a100-daily -N6, reject: node-fit}
  - {submit: -p gh-daily -N9, reject: node-fit}

  # Architectures
  - {submit: "-p a100-daily,gh-daily --gpus=1", reject: one-architecture}
  - {submit: "-p a100-daily,a100-hourly --gpus=1", accept: {time: 30min}}
  - {submit: -p gh-daily --gpus=1, update: "Partition=gh-daily,daily", reject: one-architecture}

  # Time
  - {submit: -p general, accept: {time: 1d}}
  - {submit: -p daily, accept: {time: 1h}}
  - {submit: -p hourly, accept: {time: 30min}}
  - {submit: -p interactive, accept: {time: 4h}}
  - {submit: -p gh-general --gpus=1, accept: {time: 1d}}
  - {submit: -p gh-interactive --gpus=1, accept: {time: 1h}}
  - {submit: -p general -t 8-0, reject: max-time, try: "--time=7-00:00:00"}
  - {submit: -p daily -t 2-0, reject: max-time, try: "--time=1-00:00:00"}
  - {submit: -p gh-hourly --gpus=1 -t 61, reject: max-time}
  - {submit: -p interactive -t 721, reject: max-time, try: "--time=12:00:00"}

  # The most for one job
  - {submit: -p general -n1024 --mem-per-cpu=1920M, accept: true}
  - {submit: -p general -n1025, reject: max-size, try: --ntasks=1024}
  - {submit: -p daily -N4 --mem=481G, reject: max-size, try: --mem=480G}
  - {submit: -p hourly -n2048 --mem-per-cpu=1920M, accept: true}
  - {submit: -p hourly -n2049, reject: max-size}
  - {submit: -p interactive -n16, accept: {memory: 30G}}
  - {submit: -p gh-interactive -n16 --gpus=1, accept: {memory: 46G}}
  - {submit: -p interactive -n17, reject: max-size}
  - {submit: -p interactive --mem=31G, reject: max-size}
  - {submit: -p interactive -N2, reject: max-nodes}
  - {submit: -p a100-general --gpus=5, reject: max-size, try: --gpus=4}
  - {submit: -p gh-daily -N2 --gpus-per-node=4, accept: true}
  - {submit: -p gh-hourly -N3 --gpus-per-node=3, reject: max-size}
  - {submit: -p a100-daily -n8 --gpus-per-node=4, accept: {max_nodes: 2}}
  - {submit: -p a100-interactive --gpus=2, reject: max-size}
  - {submit: -p a100-interactive --gpus=1 --mem=60G, accept: true}
  - {submit: -p gh-interactive --gpus=1 --mem=47G, reject: max-size, try: --mem=46G}
