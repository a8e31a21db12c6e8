"""What the scheduler gives an accepted job keeps to the policy, and narrowing does no harm."""

import re
from dataclasses import dataclass, field

import cluster
from cluster import BARE, JUDGED
from verdicts import runs_bare

ROUND = 50
DEFAULTS = {"time": "--time", "memory_per_cpu": "--mem-per-cpu"}


@dataclass
class Case:
    options: list
    changes: dict
    job: str = ""
    updates: list = field(default_factory=list)  # those that the policy let through to Slurm
    updated: bool = False

    @property
    def words(self):
        return self.options + [word for update in self.updates for word in ["then", *update]]

    @property
    def narrowed(self):
        return bool(self.changes.keys() - DEFAULTS.keys() - {"partition"})

    @property
    def names_nodes(self):
        return any(word.startswith(("-w", "ReqNodeList=")) for word in self.words)

    @property
    def min_cpus(self):
        """The last MinCPUsNode of its updates, or 0."""
        return int([0, *re.findall(r"MinCPUsNode=(\d+)", " ".join(self.words))][-1])

    @property
    def bare_options(self):
        """The request with the policy's defaults and partitions, but not its narrowing."""
        flags = {**DEFAULTS, "partition": "--partition"}
        return self.options + [f"{flags[name]}={value}" for name, value in self.changes.items()
                               if name in flags and value is not None]


def breaches(site, allocation):
    row = site.partitions[allocation.partition]
    amounts = {"max_nodes": len(allocation.shares), "max_time_minutes": allocation.minutes,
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


def check_stopped(site, case, bare, tally):
    """A job that starts only without narrowing must be refused at once, and for good cause."""
    refused = not cluster.submit(JUDGED, [cluster.LATER, *case.options]).job
    narrowing = case.changes.keys() - DEFAULTS.keys() - {"partition"}
    if refused and narrowing <= {"max_nodes", "use_min_nodes", "gpus"}:
        tally.count("refused by Slurm when held to the limit of nodes", case.options)
    elif refused and case.names_nodes and breaches(site, bare):
        tally.count("refused by Slurm: it would break the policy on the nodes that it names",
                    case.options)
    else:
        tally.fault("narrowed so that it cannot start", case.options, case.changes, bare)


def admit(site, generator, tally):
    """A held job that the policy has accepted, or None."""
    options = generator.request()
    explained = cluster.explain(options)
    if not explained or explained["verdict"] != "accept":
        return None
    case = Case(options, explained["changes"])
    if not cluster.could_start(JUDGED, options):
        if case.narrowed and (bare := runs_bare(case.bare_options)):
            check_stopped(site, case, bare, tally)
        return None
    case.job = cluster.hold(JUDGED, options)
    for _ in range(generator.pick([0, 0, 1, 2]) if case.job else 0):
        update = generator.update(cluster.gres_prefix())
        refuser = cluster.update(JUDGED, case.job, update)
        tally.count(f"updates refused by {refuser}" if refuser else "updates allowed")
        # Slurm may have applied some of the fields of an update that it refuses.
        if refuser != "the policy":
            case.updates.append(update)
        case.updated |= not refuser
    return case if case.job else None


def check_allocation(site, case, allocation, tally):
    tally.count("allocated " + ("on shared nodes" if allocation.had_company else "alone"))
    tally.count("of those, after an update", times=case.updated)
    for limit in breaches(site, allocation):
        tally.fault(f"breaks {limit}", case.words, case.changes, allocation)


def is_enlarged(site, case, ours, bare):
    return ("--exclusive" not in case.options and
            ours.total("cpus") - rounding(site, case, ours) >
            max(bare.total("cpus"), 0 if "tasks" in case.changes else ours.tasks * ours.cpus_per_task))


def compare_with_bare(site, cases, started, tally):
    """Gives bare Slurm a twin of each job that did not start, and of each that was narrowed."""
    twins = [(case, cluster.hold(BARE, case.bare_options, case.updates)) for case in cases
             if case.job not in started or case.narrowed and not case.updates]
    bare_started = cluster.allocate([twin for _, twin in twins if twin])
    for case, twin in twins:
        ours, bare = started.get(case.job), bare_started.get(twin)
        when = " after an update" * bool(case.updates)
        if not ours and not bare:
            tally.count(f"never started{when}, nor did its twin in bare Slurm", case.words)
            continue
        if not ours:
            # The others of its round may have been in its way.
            ours = cluster.allocate_alone(JUDGED, case.options, case.updates)
            if not ours and case.narrowed and case.names_nodes and breaches(site, bare):
                tally.count("never started: it would break the policy on the nodes that it names",
                            case.words)
                continue
            if not ours and all(share.cpus < case.min_cpus for share in bare.shares):
                tally.count("never started: its twin does, on fewer CPUs than MinCPUsNode",
                            case.words)
                continue
            if not ours:
                tally.fault(f"never starts{when}, though its twin does", case.words, case.changes,
                            bare)
                continue
            check_allocation(site, case, ours, tally)
        if bare and case.narrowed and not case.updates:
            tally.count("narrowed, and compared with bare Slurm")
            if is_enlarged(site, case, ours, bare):
                # The two may have met different neighbours.
                ours = cluster.allocate_alone(JUDGED, case.options) or ours
                bare = cluster.allocate_alone(BARE, case.bare_options) or bare
            if is_enlarged(site, case, ours, bare):
                tally.fault("narrowed to more CPUs", case.words, case.changes, ours, bare)


def check(site, generator, count, tally):
    cluster.use_policy()
    allocated = 0
    while allocated < count:
        cases = []
        # A few to spare, as some never start and a further round is slow.
        while len(cases) < min(ROUND, (count - allocated) * 9 // 8):
            cases += filter(None, [admit(site, generator, tally)])
        fillers = [cluster.hold(BARE, generator.filler()) for _ in range(generator.pick([0, 4]))]
        started = cluster.allocate([case.job for case in cases], list(filter(None, fillers)))
        allocated += len(started)
        for case in cases:
            if case.job in started:
                check_allocation(site, case, started[case.job], tally)
        compare_with_bare(site, cases, started, tally)
