# The nodes and partitions of doc/walk-through.md. Its first step replaces this policy.
version: 1
cluster: small
default_partition: cpu
node_types:
  cpu: {count: 2, cores: 32, memory: 128G}
  gpu: {count: 2, cores: 32, memory: 256G, gpus: 4}
partitions:
  cpu: {nodes: [cpu]}
  gpu: {nodes: [gpu]}
