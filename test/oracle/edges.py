"""Puts each size limit just below what Slurm gave a job. The policy must then refuse or narrow it.

A drawn limit seldom falls between what spolicy counts and what Slurm gives. This finds each job for
which the two differ, with no further allocation."""

import json
import shlex

import cluster

POLICY = "/tmp/edges.yaml"
DEFAULTS = {"time", "memory_per_cpu"}


def limits_just_below(allocation):
    amounts = {"max_nodes": len(allocation.shares), "max_cpus": allocation.total("cpus"),
               "max_gpus": allocation.total("gpus"), "max_memory": allocation.total("memory_mib")}
    for limit, amount in amounts.items():
        if amount > 1:
            yield {limit: f"{amount - 1}M" if limit == "max_memory" else amount - 1}


def check(site, allocations, tally):
    """`allocations` has the options and the Allocation of jobs that were sent to Slurm as typed."""
    trials = [(options, allocation, limit) for options, allocation in allocations
              for limit in limits_just_below(allocation)]
    if not trials:
        return
    tables = cluster.hardware_tables(site)
    partitions, tests = {}, []
    for number, (options, allocation, limit) in enumerate(trials):
        memory = site.partitions[allocation.partition]["default_memory_per_core_mib"]
        partitions[f"edge{number}"] = {**tables["partitions"][allocation.partition], **limit,
                                       "default_memory_per_core": f"{memory}M"}
        tests.append({"submit": shlex.join([*options, f"--partition=edge{number}"]), "accept": True})
    tables["partitions"].update(partitions)
    with open(POLICY, "w", encoding="utf-8") as policy:
        policy.write(cluster.as_policy({**tables, "tests": tests}))

    said = cluster.run("spolicy", "--snapshot", cluster.SNAPSHOT, "test", "--json", POLICY).stdout
    results = json.loads(said[said.index("{"):])["tests"]
    missed = {id(allocation): (options, limit, allocation)
              for (options, allocation, limit), result in zip(trials, results, strict=True)
              if result["verdict"] == "accept" and result["changes"].keys() <= DEFAULTS}
    tally.count("tried against limits just below", times=len(allocations))
    for job in missed.values():
        tally.differ("would pass a limit just below its allocation", *job)
