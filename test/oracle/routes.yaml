# A made-up site with a rule on each thing that a request can name in a list, or name a second time.
# routes.py knows these rules, and makes the QOS and the reservations.
version: 1
cluster: routes
default_partition: cpu

node_types:
  thin: {count: 12, cores: 16, sockets: 2, memory: 64G, tmp: 100G, features: [intel, thin]}
  fat:  {count: 5, cores: 48, threads_per_core: 2, sockets: 2, memory: 512G, tmp: 1T,
         features: [amd, fat]}
  mig:  {count: 6, cores: 24, sockets: 2, memory: 192G, tmp: 500G, gpus: ["a100:1", "1g.10gb:3"],
         features: [amd, mig]}

partition_defaults: {default_memory_per_core: 2G, default_time: 1h, max_time: 7d}

partitions:
  cpu:   {nodes: [thin, fat], max_nodes: 4, max_cpus: 80}
  gpu:   {nodes: [mig], require_gpu: true, max_gpus: 6}
  any:   {nodes: [thin, fat, mig], cores_reserved_per_gpu: 2, max_cpus: 120}
  teach: {nodes: [thin], max_time: 2h, max_cpus: 16}

rules:
  - {name: short-express, when: qos == "express" and time > 1h, reject: An hour at most.}
  - {name: short-demo, when: reservation == "demo" and time > 1h, reject: An hour at most.}
  - {name: short-a100, when: gpu_type == "a100" and time > 1h, reject: An hour at most.}
  - {name: class-on-thin, when: comment == "class", add: {constraint: thin}}
