# A made-up site with what the examples lack: two threads a core, partitions that mix node types,
# limits on a job's size, and cores kept for the GPUs that a GPU job leaves idle.
version: 1
cluster: mixed
default_partition: cpu

node_types:
  thin:  {count: 12, cores: 16, threads_per_core: 2, sockets: 2, memory: 64G, tmp: 100G,
          features: [intel, thin]}
  fat:   {count: 4, cores: 48, threads_per_core: 2, sockets: 2, memory: 512G, tmp: 1T,
          features: [amd, fat]}
  plain: {count: 6, cores: 24, sockets: 2, memory: 96G, tmp: 100G, features: [intel, plain]}
  v100:  {count: 8, cores: 20, threads_per_core: 2, sockets: 2, memory: 192G, tmp: 500G,
          gpus: "v100:2", features: [intel, volta]}
  a100:  {count: 6, cores: 32, threads_per_core: 2, sockets: 2, memory: 256G, tmp: 1T,
          gpus: "a100:4", features: [amd, ampere]}

partition_defaults: {default_memory_per_core: 2G, default_time: 1h, max_time: 2d}

partitions:
  cpu:   {nodes: [thin, fat, plain], max_nodes: 6}
  small: {nodes: [thin], max_cpus: 96, max_memory: 150G, max_time: 4h}
  gpu:   {nodes: [v100, a100], cores_reserved_per_gpu: 2, reserve_for: idle_gpus, max_gpus: 8}
  any:   {nodes: [thin, fat, v100, a100], cores_reserved_per_gpu: 2, max_nodes: 4, max_cpus: 256}
