# Modelled on the Parallel Workloads Archive's page for CEA's Curie, whose log Joseph Emeras gave.
# It is not CEA's own policy. "Assumed" marks what the page does not give. Its GB are taken as GiB.
version: 1
cluster: curie
default_partition: standard  # assumed

node_types:
  thin:     {count: 5040, sockets: 2, cores: 16, memory: 64G}
  fat:      {count: 360, sockets: 4, cores: 32, memory: 128G, tmp: 2T}
  superfat: {count: 90, cores: 128, memory: 512G}  # four fat nodes each, which they replaced
  hybrid:   {count: 144, sockets: 2, cores: 8, gpus: "m2090:2", gpu_memory: 6G}

partition_defaults:
  max_time: 24h  # assumed from the log

partitions:
  standard: {nodes: [thin]}
  large:    {nodes: [fat]}
  xlarge:   {nodes: [superfat]}
  hybrid:   {nodes: [hybrid], whole_nodes: force}

tests:
  - {submit: -p standard -n80640, accept: {nodes: 5040, time: 24h}}
  - {submit: -p standard -n80641, reject: node-fit, try: --ntasks=80640}
  - {submit: -p standard --mem=65G, reject: memory}
  - {submit: -p standard -t 1441, reject: max-time}
  - {submit: -p large -n11520 --tmp=2T, accept: {nodes: 360}}
  - {submit: -p large -N1 -n33, reject: node-fit, message: xlarge}
  - {submit: -p large --mem=129G, reject: memory}
  - {submit: -p xlarge -n11520 --mem=512G, accept: {nodes: 90}}
  - {submit: -p xlarge -N91, reject: node-fit}
  - {submit: -p hybrid -n3, accept: {exclusive: true, cpus: 8}}
  - {submit: -p hybrid --gpus=288, accept: {nodes: 144}}
  - {submit: -p hybrid --gpus-per-node=3, reject: node-fit}
