"""What the scheduler gives an accepted job keeps to the policy, and narrowing does no harm."""

import re
from dataclasses import dataclass, field

import cluster
import edges
import shrink
from cluster import BARE, JUDGED
from verdicts import runs_bare

ROUND = 60
LIMIT_CHECKS = {"max-size", "max-nodes"}
DEFAULTS = {"time": "--time", "memory_per_cpu": "--mem-per-cpu"}


@dataclass
class Case:
    options: list
    changes: dict
    job: str = ""
    updates: list = field(default_factory=list)  # those that the policy let through to Slurm

    @property
    def words(self):
        return shrink.join(self.options, self.updates)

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


def check_stopped(site, case, tally):
    """A job that starts only without narrowing must be refused at once, and for good cause."""
    if not case.narrowed or not (bare := runs_bare(case.bare_options)):
        tally.differ("passed by the policy; Slurm refuses it, as it would without narrowing",
                     case.options)
        return
    refused = not cluster.submit(JUDGED, [cluster.LATER, *case.options]).job
    narrowing = case.changes.keys() - DEFAULTS.keys() - {"partition"}
    if refused and narrowing <= {"max_nodes", "use_min_nodes", "gpus"}:
        tally.differ("refused by Slurm when held to the limit of nodes", case.options, bare)
    elif refused and breaches(site, bare):
        tally.differ("refused by Slurm once narrowed; its twin breaks the policy", case.options,
                     case.changes, bare)
    else:
        tally.fault("narrowed so that it cannot start", case.options, case.changes, bare)


@dataclass
class Batch:
    """Held jobs that are released together."""
    cases: list = field(default_factory=list)
    refused: dict = field(default_factory=dict)  # by the twin's job: the options and the findings

    def add_refused(self, site, options, findings):
        """A request that is refused for its size alone gets a twin, which should break a limit."""
        refusals = [row for row in findings if row["level"] == "reject"]
        row = site.partitions.get(options[0][2:]) if options else None
        if not row or any(refusal["rule"] not in LIMIT_CHECKS for refusal in refusals):
            return
        twin = options
        if not any(word.startswith("--mem") for word in options):
            threads = max(site.types[share["type"]]["threads_per_core"] for share in row["nodes"])
            if re.search(r"--threads-per-core=1|--hint=(nomulti|\w+_bound)", " ".join(options)):
                threads = 1
            twin = [*options, f"--mem-per-cpu={row['default_memory_per_core_mib'] // threads}"]
        if cluster.could_start(BARE, twin) and (job := cluster.hold(BARE, twin)):
            self.refused[job] = options, [refusal["message"] for refusal in refusals]

    def add(self, site, options, updates, tally):
        explained = cluster.explain(options)
        if not explained:
            return
        if explained["verdict"] != "accept":
            self.add_refused(site, options, explained["findings"])
            return
        tally.count("passed by the policy")
        case = Case(options, explained["changes"])
        # sbatch --test-only tries only the nodes that a job names, though it may have others too.
        may_start = case.narrowed and case.names_nodes or cluster.could_start(JUDGED, options)
        case.job = may_start and cluster.hold(JUDGED, options)
        if not case.job:
            check_stopped(site, case, tally)
            return
        tally.count("queued")
        case.updates = cluster.update_all(case.job, updates, tally)
        self.cases.append(case)

    def release(self, site, fillers, tally):
        started = cluster.allocate([*(case.job for case in self.cases), *self.refused], fillers)
        for case in self.cases:
            if case.job in started:
                check_allocation(site, case, started[case.job], tally)
        for job, (options, messages) in self.refused.items():
            if job in started:
                check_refusal(site, options, messages, started[job], tally)
        edges.check(site, [(case.bare_options, started[case.job]) for case in self.cases
                           if case.job in started and not case.narrowed and not case.updates], tally)
        compare_with_bare(site, self.cases, started, tally)


def check_refusal(site, options, messages, bare, tally):
    tally.count("refused for a limit")
    if not breaches(site, bare):
        tally.differ("refused for a limit that its twin in bare Slurm keeps", options, *messages, bare)


def check_allocation(site, case, allocation, tally):
    tally.count("allocated")
    tally.count("allocated on shared nodes", times=allocation.had_company)
    tally.count("allocated after an update", times=bool(case.updates))
    for limit in breaches(site, allocation):
        tally.fault(f"breaks {limit}", case.words, case.changes, allocation)


def is_enlarged(site, case, ours, bare):
    """Beside --ntasks-per-gpu, some releases give the twin fewer CPUs than its --ntasks need."""
    typed_tasks = [int(word[2:]) for word in case.options if word.startswith("-n")]
    tasks = max([0 if "tasks" in case.changes else ours.tasks, *typed_tasks])
    return ("--exclusive" not in case.options and
            ours.total("cpus") - rounding(site, case, ours) >
            max(bare.total("cpus"), tasks * ours.cpus_per_task))


def compare_with_bare(site, cases, started, tally):
    """Gives bare Slurm a twin of each job that did not start, and of each that was narrowed."""
    twins = [(case, cluster.hold(BARE, case.bare_options, case.updates)) for case in cases
             if case.job not in started or case.narrowed and not case.updates]
    bare_started = cluster.allocate([twin for _, twin in twins if twin])
    for case, twin in twins:
        ours, bare = started.get(case.job), bare_started.get(twin)
        when = " after an update" * bool(case.updates)
        if not ours and not bare:
            tally.differ(f"never started{when}, nor did its twin in bare Slurm", case.words)
            continue
        if not ours:
            # The others of its round may have been in its way, or may still be leaving their nodes.
            cluster.start_afresh()
            ours = cluster.allocate_alone(JUDGED, case.options, case.updates)
            if not ours and case.names_nodes and breaches(site, bare):
                tally.differ("never started: it would break the policy on the nodes that it names",
                             case.words)
                continue
            if not ours and all(share.cpus < case.min_cpus for share in bare.shares):
                tally.differ("never started: its twin does, on fewer CPUs than MinCPUsNode",
                             case.words)
                continue
            if not ours and case.updates and case.narrowed:
                tally.differ("never started after an update to a narrowed job, though its twin did",
                             case.words, case.changes, bare)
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


def examine(site, words, tally):
    batch = Batch()
    batch.add(site, *shrink.split(words), tally)
    batch.release(site, [], tally)


prepare = cluster.use_policy


def batch_sizes(count, tally):
    """Until so many jobs are allocated. Each has a few to spare, as some never start."""
    while (missing := count - tally.counts["allocated"]) > 0:
        yield min(ROUND, missing * 9 // 8)
        assert tally.counts["allocated"] > tally.counts["queued"] // 2 - ROUND, "few jobs start"


def check(site, generator, count, tally):
    for size in batch_sizes(count, tally):
        batch = Batch()
        while len(batch.cases) < size:
            options = generator.request()
            updates = [generator.update(cluster.gres_prefix()) for _ in range(generator.pick([0, 0, 1, 2]))]
            batch.add(site, options, updates, tally)
        fillers = [cluster.hold(BARE, generator.filler()) for _ in range(generator.pick([0, 4]))]
        batch.release(site, list(filter(None, fillers)), tally)
