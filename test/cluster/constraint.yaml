# For constraint.bats. Slurm takes the nodes in this order, so those that a job must avoid are first.
version: 1
node_types:
  ax: {count: 2, cores: 1, features: [a, x, r]}
  bx: {count: 2, cores: 1, features: [b, x, r]}
  cy: {count: 2, cores: 1, features: [c, y, z]}
  py: {count: 2, cores: 1, features: [a, y]}
  qy: {count: 2, cores: 1, features: [b, y, r]}
partitions:
  batch: {nodes: [ax, bx, cy, py, qy]}
rules:
  - name: add-the-comment
    add:
      constraint: ${comment}
