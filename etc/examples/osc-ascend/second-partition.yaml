# Slurm can hold the reserve in two ways. Either way no job is narrowed, and one that can never fit
# is still refused with advice. "spolicy export slurm" writes the lines for slurm.conf.
#
# 1. A second partition on the same nodes. Prefer it here: it works on every release, and a job with
#    one GPU can still have a whole node. Copy this file into policy.d, and put in slurm.conf:
#
#      PartitionName=nextgen     Nodes=... PriorityTier=2
#      PartitionName=nextgen-cpu Nodes=... PriorityTier=1 MaxCPUsPerNode=118
#      PartitionName=batch       Nodes=... PriorityTier=2
#      PartitionName=batch-cpu   Nodes=... PriorityTier=1 MaxCPUsPerNode=84
#
#    MaxCPUsPerNode counts only its own partition's jobs. Those of quad and the debug partitions are
#    still narrowed, and can add to them.
#
# 2. From Slurm 24.05, RestrictedCoresPerGPU=1 on each NodeName line, with no change to the policy.
#    Prefer it where several busy partitions share nodes. It keeps an idle GPU's core from GPU jobs
#    too, so a job with one GPU gets at most 119 cores of a dual node.
partitions:
  nextgen: {cpu_only_partition: nextgen-cpu}
  batch:   {cpu_only_partition: batch-cpu}
