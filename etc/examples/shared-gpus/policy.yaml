# Modelled on a small cluster that shares its GPUs by MIG, by shards and by MPS. It is not any
# site's own policy. The node types are for the tests; on a cluster, Slurm's nodes decide.
version: 1
hardware: slurm
default_partition: shards

node_types:
  # To Slurm, each MIG slice is a GPU with a type. These are the slices of two cards.
  sliced:  {count: 2, cores: 32, memory: 250G, gpus: "1g.10gb:7,3g.40gb:2"}
  sharded: {count: 4, cores: 32, memory: 250G, gpus: "l40s:2", gres: {shard: 16}}
  # MPS counts in percent of a GPU.
  timed:   {count: 2, cores: 16, memory: 120G, gpus: "v100:2", gres: {mps: 200}}

partitions:
  mig:    {nodes: [sliced], cores_reserved_per_gpu: 1, max_gpus: 4}
  shards: {nodes: [sharded], cores_reserved_per_gpu: 2, max_gpus: 2}
  mps:    {nodes: [timed], require_gpu: true}

rules:
  - name: name-the-slice
    description: A job that names no slice could be given the largest.
    when: partition == "mig" and gpus > 0 and gpu_type not in ["1g.10gb", "3g.40gb"]
    reject: Name the slice that you need, 1g.10gb or 3g.40gb.
    code: gres

  - name: few-shards
    when: gres_count("shard") > 4
    reject: More than 4 shards is most of a GPU. Ask for a whole one with --gpus=1.
    code: gres

tests:
  # Each slice counts as a GPU, for the reserve and for max_gpus.
  - {submit: "-p mig --gpus=1g.10gb:2", accept: {gpus: 2}}
  - {submit: "-p mig --gpus=1g.10gb:5", reject: max-size}
  - {submit: "-p mig -N1 --gpus=3g.40gb:3", reject: node-fit}
  - {submit: -p mig --gpus=1, reject: name-the-slice}
  - {submit: -p mig -N1 -n24, reject: gpu-reserve, try: --ntasks=23}

  # A shard is a use of a GPU, so its job may have the reserved cores. It is no whole GPU.
  - {submit: -N1 -n32, reject: gpu-reserve, try: --ntasks=28}
  - {submit: "-N1 -n32 --gres=shard:1", accept: {gpus: 0}}
  - {submit: "--gres=shard:4", accept: true}
  - {submit: "--gres=shard:5", reject: few-shards}

  # So is a part of one by MPS.
  - {submit: "-p mps --gres=mps:25", accept: {gpus: 0}}
  - {submit: -p mps, reject: require-gpu}
