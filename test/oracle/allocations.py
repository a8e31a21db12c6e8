"""What the scheduler gives an accepted job keeps to the policy, and narrowing does no harm."""

import re
from dataclasses import dataclass, field

import cluster
from cluster import BARE, JUDGED

ROUND = 50
DEFAULTS = {"time": "--time", "memory_per_cpu": "--mem-per-cpu"}


@dataclass
class Case:
    options: list
    changes: dict
    job: str = ""
    update: list = field(default_factory=list)

    @property
    def words(self):
        return self.options + ["then", *self.update] * bool(self.update)

    @property
    def narrowed(self):
        return bool(self.changes.keys() - DEFAULTS.keys() - {"partition"})

    @property
    def bare_options(self):
        """The request with the policy's defaults and partitions, but not its narrowing."""
        flags = {**DEFAULTS, "partition": "--partition"}
        return self.options + [f"{flags[name]}={value}" for name, value in self.changes.items()
                               if name in flags]


def breaches(site, allocation):
    row = site.partitions[allocation.partition]
    amounts = {"max_nodes": len(allocation.shares), "max_time_min": allocation.minutes,
               "max_cpus": allocation.total("cpus"), "max_gpus": allocation.total("gpus"),
               "max_memory_mib": allocation.total("memory_mib")}
    found = {limit for limit, amount in amounts.items() if row[limit] and amount > row[limit]}
    if row["require_gpu"] and not amounts["max_gpus"]:
        found.add("require_gpu")
    for share in allocation.shares:
        node = site.type_of(share.node)
        if amounts["max_gpus"] and row["reserve_for"] != "idle_gpus":
            continue
        kept = (row["cores_reserved_per_gpu"] or 0) * (node["gpu_count"] - share.gpus)
        if share.cpus > (node["cores"] - kept) * node["threads_per_core"]:
            found.add("cores_reserved_per_gpu")
    return sorted(found)


def rounding(site, case, allocation):
    """One task more on each node, in whole cores."""
    per_task = max([int(word[2:]) for word in case.options if word.startswith("-c")], default=1)
    return sum(per_task * site.type_of(share.node)["threads_per_core"]
               for share in allocation.shares)


def admit(generator, gres_prefix, tally):
    """A held job that the policy has accepted, or None."""
    options = generator.request()
    explained = cluster.explain(options)
    if not explained or explained["verdict"] != "accept":
        return None
    case = Case(options, explained["changes"])
    if not cluster.could_start(JUDGED, options):
        if case.narrowed and cluster.could_start(BARE, case.bare_options):
            capped = case.changes.keys() - DEFAULTS.keys() <= {"max_nodes", "use_min_nodes"}
            if capped and not cluster.submit(JUDGED, [cluster.LATER, *options]).job:
                tally.count("refused by Slurm when held to the limit of nodes", options)
            elif capped and "--overcommit" in options and any(w[:2] == "-c" for w in options):
                # A known fault: see doc/correctness.md.
                tally.count("--overcommit with -c, which cannot start within the limit", options)
            else:
                tally.fault("narrowed so that it cannot start", options, case.changes)
        return None
    case.job = cluster.submit(JUDGED, ["--hold", *options]).job
    for _ in range(generator.pick([0, 0, 1, 2]) if case.job else 0):
        update = generator.update(gres_prefix)
        done = cluster.run("scontrol", "update", f"JobId={case.job}", *update, user=JUDGED)
        # Slurm may have applied some of the fields of an update that it refuses.
        case.update += [*update, "(refused);" if done.returncode else ";"]
        tally.count("updates refused" if done.returncode else "updates allowed")
    return case if case.job else None


def compare_with_bare(site, cases, started, tally):
    twins = {cluster.submit(BARE, ["--hold", *case.bare_options]).job: case for case in cases
             if case.narrowed and not case.update}
    twins.pop("", None)
    for job, bare in cluster.allocate(list(twins)).items():
        case = twins[job]
        ours = started.get(case.job) or cluster.allocate_alone(JUDGED, case.options)
        tally.count("narrowed, and compared with bare Slurm")
        if not ours:
            tally.fault("narrowed so that it never starts", case.words, case.changes)
        elif ("--exclusive" not in case.options and
              ours.total("cpus") - rounding(site, case, ours) >
              max(bare.total("cpus"), 0 if "tasks" in case.changes else ours.task_cpus)):
            tally.fault("narrowed to more CPUs", case.words, case.changes, ours, bare)


def check(site, generator, count, tally):
    cluster.use_policy()
    old = re.search(r" (22|23\.02)", cluster.run("sinfo", "--version").stdout)
    allocated = 0
    while allocated < count:
        cases = []
        while len(cases) < min(ROUND, count - allocated):
            cases += filter(None, [admit(generator, "gres:" if old else "gres/", tally)])
        fillers = [cluster.submit(BARE, ["--hold", *generator.filler()]).job
                   for _ in range(generator.pick([0, 4]))]
        started = cluster.allocate([case.job for case in cases], list(filter(None, fillers)))
        allocated += len(started)
        for case in cases:
            allocation = started.get(case.job)
            if not allocation:
                tally.count("never started" + " after an update" * bool(case.update), case.words)
                continue
            tally.count("allocated " + ("on shared nodes" if allocation.had_company else "alone"))
            tally.count("of those, after an update", times=";" in case.update)
            for limit in breaches(site, allocation):
                tally.fault(f"breaks {limit}", case.words, case.changes, allocation)
        compare_with_bare(site, cases, started, tally)
