# Modelled on Brown University's public hardware page for Oscar. It is not Brown's own policy.
# "Assumed" marks what that page does not give. Its GB are taken as GiB.
version: 1
cluster: oscar
default_partition: batch  # from the site's other pages

# Rows of the page that describe the same machine are one type. The page does not say which nodes
# partitions share, so each count is assumed: the most that one partition has.
node_types:
  cascade-32:      {count: 100, cores: 32, memory: 190G,
                    features: [32core, intel, scalable, cascade, edr]}
  cascade-32-cifs: {count: 40, cores: 32, memory: 382G,
                    features: [32core, intel, scalable, cascade, edr, cifs]}
  cascade-32-big:  {count: 4, cores: 32, memory: 770G,
                    features: [32core, intel, scalable, cascade, edr]}
  cascade-48:      {count: 134, cores: 48, memory: 382G, features: [48core, intel, cascade, edr]}
  genoa-192:       {count: 10, cores: 192, memory: 1540G, features: [192core, amd, genoa, edr]}
  icelake-64:      {count: 4, cores: 64, memory: 514G, features: [64core, intel, icelake, edr]}
  skylake-24:      {count: 10, cores: 24, memory: 382G,
                    features: [24core, intel, e5-2670, e5-2600, scalable, skylake, fdr]}
  skylake-24-big:  {count: 2, cores: 24, memory: 770G,
                    features: [24core, intel, e5-2670, e5-2600, scalable, skylake, fdr]}
  titanrtx-32:     {count: 2, cores: 32, memory: 382G, gpus: 5, gpu_memory: 24G,
                    features: [intel, gpu, titanrtx, turing, skylake, 6142]}
  titanrtx-24:     {count: 1, cores: 24, memory: 190G, gpus: 5, gpu_memory: 24G,
                    features: [intel, gpu, titanrtx, turing, skylake, 6142]}
  quadrortx-48:    {count: 1, cores: 48, memory: 382G, gpus: 10, gpu_memory: 24G,
                    features: [intel, gpu, quadrortx, turing, cascade]}
  quadrortx-32:    {count: 10, cores: 32, memory: 382G, gpus: 10, gpu_memory: 24G,
                    features: [intel, gpu, quadrortx, turing, cascade]}
  geforce3090-64:  {count: 13, cores: 64, memory: 1028G, gpus: 8, gpu_memory: 24G,
                    features: [amd, gpu, geforce3090, ampere]}
  geforce3090-48:  {count: 4, cores: 48, memory: 1028G, gpus: 8, gpu_memory: 24G,
                    features: [amd, gpu, geforce3090, ampere]}
  a5500-128:       {count: 9, cores: 128, memory: 1028G, gpus: 8, gpu_memory: 24G,
                    features: [amd, cifs, gpu, a5500, ampere]}
  a5000-64:        {count: 10, cores: 64, memory: 1028G, gpus: 8, gpu_memory: 24G,
                    features: [amd, cifs, gpu, a5000, ampere]}
  a5000-128:       {count: 13, cores: 128, memory: 1028G, gpus: 8, gpu_memory: 24G,
                    features: [amd, cifs, gpu, a5000, ampere]}
  a5000-pair:      {count: 1, cores: 64, memory: 1028G, gpus: 2, gpu_memory: 24G,
                    features: [amd, gpu, a5000, ampere]}
  a40-48:          {count: 3, cores: 48, memory: 1028G, gpus: 8, gpu_memory: 45G,
                    features: [amd, gpu, a40, ampere]}
  a6000-64:        {count: 4, cores: 64, memory: 1028G, gpus: 8, gpu_memory: 48G,
                    features: [amd, gpu, a6000, ampere]}
  v100-24:         {count: 3, cores: 24, memory: 190G, gpus: 4, gpu_memory: 32G,
                    features: [intel, gpu, 4gpu, v100, volta, skylake, 6126]}
  v100-40:         {count: 2, cores: 40, memory: 512G, gpus: 8, gpu_memory: 32G,
                    features: [intel, cifs, gpu, v100, volta, haswell]}
  # The page's "102" GB is assumed to be a cut-off 1028.
  a2-128:          {count: 2, cores: 128, memory: 1028G, gpus: 16, gpu_memory: 16G,
                    features: [amd, gpu, a2, ampere]}

partition_defaults:
  default_memory_per_core: 2.8G     # from the site's other pages
  modules: {require_version: off}   # likewise

partitions:
  batch:
    description: Jobs that need no GPU and no large memory
    nodes: {cascade-32: 100, cascade-48: 122, cascade-32-cifs: 40, genoa-192: 10, icelake-64: 4,
            skylake-24-big: 2, skylake-24: 10}
  bigmem:
    description: Jobs that need large memory
    nodes: {cascade-32-big: 4, genoa-192: 2}
  gpu:
    description: Jobs that need GPUs
    require_gpu: true  # assumed, as for the other two
    nodes: [titanrtx-32, titanrtx-24, quadrortx-48, quadrortx-32, geforce3090-64, geforce3090-48,
            a5500-128, a5000-64, a5000-128, a5000-pair]
  gpu-he:
    description: Jobs that need the largest GPUs
    require_gpu: true
    nodes: [a40-48, v100-24, a6000-64, v100-40]
  debug:     {description: Debugging, nodes: {cascade-48: 2}}
  gpu-debug: {description: Debugging with GPUs, nodes: {geforce3090-48: 1}, require_gpu: true}
  vnc:
    description: Graphical desktops
    nodes: {cascade-32: 100, cascade-48: 134, a5000-64: 1, a2-128: 2, cascade-32-cifs: 40,
            genoa-192: 10, icelake-64: 4, skylake-24-big: 2, skylake-24: 10}
  viz: {nodes: {geforce3090-48: 1}}

tables:
  gpu_models: {file: gpu-models.csv}  # the a5500 and the a2 are not on the page

options:  # not the site's: an example of adding one
  gpu-mem: {type: size, help: Memory that each GPU must have}

rules:
  - name: route-gpu
    description: A GPU job that names no partition goes to gpu, or to gpu-he for larger GPUs.
    when: not given(partition) and gpus > 0
    set:
      partition: ${if(option("gpu-mem") > partitions["gpu"].gpu_memory, "gpu-he", "gpu")}

  # The threshold is assumed: it is what the commonest batch node has.
  - name: route-bigmem
    description: A job that names no partition and needs over 382G on one node goes to bigmem.
    when: >
      not given(partition) and gpus == 0 and given(memory)
      and if(given(memory_per_node), memory_per_node, memory / tasks) > 382G
    set: {partition: bigmem}

  - name: gpu-mem-needs-gpu
    when: given(option("gpu-mem")) and gpus == 0
    reject: --gpu-mem says how large your GPUs must be, and you asked for no GPU.
    try: --gpus=${nodes}
    code: gres

  - name: gpu-mem
    description: --gpu-mem=SIZE keeps a job to the GPU models that have that much memory.
    when: given(option("gpu-mem")) and gpus > 0
    select:
      all: gpu_models
      where: row.memory >= option("gpu-mem") and row.name in partition.features
      order_by: memory
      otherwise:
        reject: No GPU in ${partition} has ${option("gpu-mem")} of memory.
        try: --partition=gpu-he
        code: features
    add:
      constraint: ${join(row.name, "|")}

tests:
  # The largest node, and the totals of the page's summary
  - {submit: -p batch -N1 -n192, accept: {memory_per_cpu: 2867M, partition.count: 288}}
  - {submit: -p batch -N1 -n193, reject: node-fit}
  - {submit: -p batch -n12800, accept: {nodes: 288}}
  - {submit: -p batch -n12801, reject: node-fit}
  - {submit: -p bigmem -n512, accept: {nodes: 6}}
  - {submit: -p bigmem -n513, reject: node-fit}
  - {submit: -p gpu -n5000 --gpus=519, accept: {nodes: 64}}
  - {submit: -p gpu -n5001 --gpus=519, reject: node-fit}
  - {submit: -p gpu --gpus=520, reject: node-fit}
  - {submit: -p gpu-he -n552 --gpus=84, accept: {nodes: 12}}
  - {submit: -p gpu-he -n553 --gpus=84, reject: node-fit}
  - {submit: -p gpu-he --gpus=85, reject: node-fit}
  - {submit: -p vnc -n13696, accept: {nodes: 303}}
  - {submit: -p vnc -n13697, reject: node-fit}
  - {submit: -p vnc --gpus=40, accept: {nodes: 3}}
  - {submit: -p vnc --gpus=41, reject: node-fit}
  - {submit: -p debug -n96, accept: {nodes: 2}}
  - {submit: -p debug -N3, reject: node-fit}
  - {submit: -p gpu-debug -n48 --gpus=8, accept: {nodes: 1}}
  - {submit: -p viz -n49, reject: node-fit}
  - {submit: -p bigmem --mem=1541G, reject: memory, try: --mem=1540G}

  # Features
  - {submit: -p batch -N1 -n64 -C 48core, reject: node-fit}
  - {submit: -p batch -N10 -C 192core, accept: true}
  - {submit: -p batch -N11 -C 192core, reject: node-fit}
  - {submit: -p gpu --gpus=1 -C a6000, reject: node-fit, message: gpu-he, try: --partition=gpu-he}
  - {submit: -p gpu --gres=gpu:10, accept: true}
  - {submit: -p gpu --gres=gpu:10 -C ampere, reject: node-fit}

  # Routing, and GPU partitions
  - {submit: --gpus=1, accept: {partition: gpu}}
  - {submit: --mem=500G, accept: {partition: bigmem}}
  - {submit: -n1000 --mem-per-cpu=4G, accept: {partition: batch}}
  - {submit: -p gpu, reject: require-gpu, try: --gpus=1}
  - {submit: -p batch, script: module load python, accept: true}

  # --gpu-mem
  - {submit: -p gpu-he --gpus=1 --gpu-mem=40G, accept: {constraint: a40|a6000}}
  - {submit: -p gpu-he --gpus=1 --gpu-mem=40G -C amd, accept: {constraint: amd&(a40|a6000)}}
  - {submit: --gpus=1 --gpu-mem=46G, accept: {partition: gpu-he, constraint: a6000}}
  - {submit: -p gpu --gpus=1 --gpu-mem=40G, reject: gpu-mem, try: --partition=gpu-he}
  - {submit: -p gpu-he --gpus=1 --gpu-mem=80G, reject: gpu-mem}
  - {submit: -p batch --gpu-mem=10G, reject: gpu-mem-needs-gpu}
