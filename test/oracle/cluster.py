"""The sandbox's cluster. The policy judges alice and exempts bob, who so meets bare Slurm."""

import functools
import json
import os
import pwd
import re
import shlex
import shutil
import subprocess
import time
from dataclasses import dataclass

JUDGED, BARE = "alice", "bob"
LATER = "--begin=now+1day"
OWN_POLICY, POLICY = "/mnt/site/policy.yaml", os.environ["SANDBOX_POLICY"]
SLURM_CONF = f"{os.environ['SANDBOX_ETC']}/slurm.conf"
SNAPSHOT = "/tmp/cluster.json"
LOG = "/var/log/slurm/slurmctld.log"
# How long nothing may start before waiting jobs are given up. The scheduler and backfill each run
# once a second, and a job's reason is "Resources" when the scheduler has tried it.
TRIED_S, UNTRIED_S = 1.3, 4
UPDATE_TRIES = 300
HOPELESS = {"BadConstraints", "PartitionConfig", "PartitionNodeLimit"}


@functools.cache
def client_conf():
    """Half of a client's time goes on the lines for nodes and partitions, which it does not use."""
    with open(SLURM_CONF, encoding="utf-8") as whole, \
            open(f"{SLURM_CONF}.no-nodes", "w", encoding="utf-8") as part:
        part.writelines(line for line in whole if not line.startswith(("NodeName", "PartitionName")))
    return part.name


def run(*command, user="root", lines=(), **environment):
    """With subprocess's own `user`, each command would cost a copy of this process."""
    account = pwd.getpwnam(user)
    environment.setdefault("SLURM_CONF", SLURM_CONF if command[0] == "spolicy" else client_conf())
    os.setresgid(account.pw_gid, account.pw_gid, 0)
    os.setresuid(account.pw_uid, account.pw_uid, 0)
    try:
        return subprocess.run(command, executable=program(command[0]), cwd="/tmp", text=True,
                              env={"PATH": os.environ["PATH"], **environment}, timeout=120, check=False,
                              input="".join(f"{line}\n" for line in lines),
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(0, 0, 0)


program = functools.cache(shutil.which)


class Site:
    """A policy's tables, as "spolicy show" gives them."""

    def __init__(self, path):
        shown = json.loads(run("spolicy", "-c", path, "show", "--json").stdout)
        self.default = shown["default_partition"]
        self.types = {row["name"]: row for row in shown["node_types"]}
        self.partitions = {row["name"]: row for row in shown["partitions"]}
        for row in self.types.values():
            row["gpu_count"] = sum(gpus["count"] for gpus in row["gpus"])
            row["threads_per_core"] = row["threads_per_core"] or 1

    def type_of(self, node):
        return self.types[node.rsplit("-", 1)[0]]


@functools.cache
def own_site():
    return Site(OWN_POLICY)


@functools.cache
def first_node(node_type):
    return fields(run("scontrol", "-o", "show", "node", f"{node_type}-1").stdout)


def hardware_tables(site, settings=None):
    """The keys of a policy of the sandbox's real nodes, and of these settings for each partition."""
    types = {}
    for name, row in site.types.items():
        node = first_node(name)
        types[name] = {
            "count": row["count"] or 20, "cores": row["cores"], "sockets": int(node["Sockets"]),
            "threads_per_core": row["threads_per_core"], "memory": node["RealMemory"] + "M",
            "tmp": node["TmpDisk"] + "M", "features": row["features"] or []}
        for gpus in row["gpus"]:
            types[name]["gpus"] = f"{gpus['type'] or ''}:{gpus['count']}".lstrip(":")
    partitions = {
        name: {"nodes": {share["type"]: share["count"] or types[share["type"]]["count"]
                         for share in row["nodes"]}, **(settings[name] if settings else {})}
        for name, row in site.partitions.items()}
    return {"version": 1, "default_partition": site.default, "node_types": types,
            "partitions": partitions}


def as_policy(tables):
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in tables.items())


def hardware_policy(site, settings=None):
    return as_policy(hardware_tables(site, settings))


def start_afresh():
    # After a restart, Slurm would count the nodes that it was booting as out of reach.
    for step in ["crash", "forget", "start"]:
        subprocess.run(["cluster", step], check=True)


def controller_seconds():
    """The processor time that slurmctld has had since it last started."""
    with open(f"/proc/{run('cluster', 'pid').stdout.strip()}/stat", encoding="utf-8") as stat:
        return sum(map(int, stat.read().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def use_policy(text=None):
    """Puts this policy, or else the site's own, in force for all but the bare user, on a fresh
    controller. Returns its Site."""
    with open(OWN_POLICY, encoding="utf-8") as own, open(POLICY, "w", encoding="utf-8") as policy:
        policy.write(f"{text or own.read()}\nexempt: {{users: [{BARE}]}}\n")
    checked = run("spolicy", "check")
    assert checked.returncode == 0, checked.stdout
    subprocess.run(["sed", "-i", "s/bf_interval=[0-9]*/bf_interval=1/", SLURM_CONF], check=True)
    start_afresh()
    with open(SNAPSHOT, "w", encoding="utf-8") as snapshot:
        subprocess.run(["spolicy", "snapshot"], stdout=snapshot, check=True)
    return Site(POLICY)


@dataclass
class Answer:
    """What sbatch said."""
    job: str  # empty if it was refused
    text: str

    @property
    def findings(self):
        return sorted(set(re.findall(r"error: (.* \[[a-z-]+\])$", self.text, re.M)))

    @property
    def advice(self):
        return shlex.split(" ".join(re.findall(r"error: Try: (.*)", self.text)))

    @property
    def reached_controller(self):
        return bool(self.job) or "Batch job submission failed" in self.text

    @property
    def last_line(self):
        return self.text.strip().split("\n")[-1].split(": ")[-1]


def submit(user, options, **environment):
    done = run("sbatch", "--parsable", "--output=/dev/null", *options, "--wrap=true", user=user,
               **environment)
    return Answer(done.stdout.split()[-1] if done.returncode == 0 else "", done.stdout)


def could_start(user, options):
    """Whether the scheduler finds the job a place, with every node up and idle."""
    return run("sbatch", "--test-only", *options, "--wrap=true", user=user).returncode == 0


def explain(options, live=False):
    """None if the options are such that sbatch itself would refuse them."""
    view = [] if live else ["--snapshot", SNAPSHOT]
    done = run("spolicy", *view, "explain", "--json", "--user", JUDGED, "--", *options, "--wrap=true")
    return json.loads(done.stdout[done.stdout.index("{"):]) if done.returncode < 2 else None


def update(user, job, changes):
    """Returns who refused the update: "the policy", "Slurm" or None. 22.05 says so only in its log."""
    with open(LOG, encoding="utf-8", errors="replace") as log:
        log.seek(0, os.SEEK_END)
        # Without slurmdbd, Slurm answers a move with whatever errno its thread last had.
        for _ in range(UPDATE_TRIES):
            done = run("scontrol", "update", f"JobId={job}", *changes, user=user)
            if "temporarily unavailable" not in done.stdout:
                break
        if done.returncode == 0:
            return None
        return "the policy" if "spolicy: event=update" in log.read() else "Slurm"


@functools.cache
def gres_prefix():
    """What comes before "gpu" in a TresPerJob."""
    return "gres:" if re.search(r" (22|23\.02)", run("sinfo", "--version").stdout) else "gres/"


def update_all(job, updates, tally):
    """Makes the owner's updates, and returns those that the policy let through. Slurm may have
    applied some of the fields of one that it refuses."""
    passed = []
    for changes in updates:
        refuser = update(JUDGED, job, changes)
        tally.count("updates")
        if refuser:
            tally.differ(f"updates refused by {refuser}", changes)
        else:
            tally.count("updates allowed")
        if refuser != "the policy":
            passed.append(changes)
    return passed


def hold(user, options, updates=()):
    """A held job after these updates, or "" if it is refused."""
    job = submit(user, ["--hold", *options]).job
    for changes in updates if job else ():
        update(user, job, changes)
    return job


def allocate_alone(user, options, updates=()):
    job = hold(user, options, updates)
    return allocate([job]).get(job) if job else None


def cancel_all():
    run("scancel", "--name=wrap")


def fields(line):
    return dict(re.findall(r"(\S+?)=(\S*)", line))


def numbers(ranges):
    """Expands "1-3,7"."""
    bounds = [part.split("-") for part in ranges.split(",")]
    return [n for bound in bounds for n in range(int(bound[0]), int(bound[-1]) + 1)]


@dataclass
class Share:
    """What a job holds of one node."""
    node: str
    cpus: int
    memory_mib: int
    gpus: int


@dataclass
class Allocation:
    partition: str
    minutes: float
    tasks: int
    cpus_per_task: int
    shares: list
    shown: dict  # what "scontrol show job" says
    had_company: bool = False

    @property
    def tasks_with_room(self):
        return sum(share.cpus // self.cpus_per_task for share in self.shares)

    def total(self, what):
        return sum(getattr(share, what) for share in self.shares)

    def __str__(self):
        shares = [f"{s.node}:{s.cpus}c,{s.gpus}g,{s.memory_mib}M" for s in self.shares]
        return f"{len(shares)} of {self.partition} ({' '.join(shares[:8])})"


def read_allocation(line):
    shares = []
    for hosts, cpus, memory, gres in re.findall(r" Nodes=(\S+) CPU_IDs=(\S+) Mem=(\d+) GRES=(\S*)",
                                                line):
        gpus = sum(map(int, re.findall(r"gpu(?::[^:(,]+)?(?::|\(CNT:)(\d+)", gres)))
        for prefix, ranges in re.findall(r"([^,\[]+-)(\[[^]]*\]|\d+)", hosts):
            shares += [Share(f"{prefix}{n}", len(numbers(cpus)), int(memory), gpus)
                       for n in numbers(ranges.strip("[]"))]
    job = fields(line)
    limit = re.fullmatch(r"(?:(\d+)-)?(\d+):(\d+):\d+", job["TimeLimit"])
    minutes = (int(limit[1] or 0) * 24 + int(limit[2])) * 60 + int(limit[3]) if limit else 1e18
    assert shares, line
    return Allocation(job["Partition"], minutes, int(job["NumTasks"]), int(job["CPUs/Task"]), shares,
                      job)


def read_allocations(jobs):
    shown = run("scontrol", "-do", lines=[f"show job {job}" for job in jobs]).stdout
    return {job: read_allocation(line) for line, job in re.findall(r"(JobId=(\d+) .*)", shown)}


def allocate(jobs, fillers=()):
    """Releases held jobs, and returns {job: Allocation} for those that start. Each is cancelled
    once it is seen, to make room for the next, and the fillers go when they are in the way."""
    waiting, started, seen = list(jobs), {}, {}
    if not waiting:
        return started
    run("scontrol", "release", ",".join([*fillers, *waiting]))
    fillers = list(fillers)
    moved = time.monotonic()
    while waiting:
        time.sleep(0.2)
        rows = [row.split() for row in run("squeue", "-h", "-o", "%i %t %r").stdout.splitlines()]
        running = [row[0] for row in rows if row[1] in ("CF", "R")]
        reasons = {row[0]: row[2] for row in rows if row[1] == "PD"}
        fresh = [job for job in running if job in waiting]
        hopeless = [job for job in waiting if reasons.get(job) in HOPELESS]
        tried = [job for job in waiting if reasons.get(job) == "Resources"]
        if fresh:
            seen.update(read_allocations(job for job in running if job not in seen))
            seen = {job: seen[job] for job in running}
            for job in fresh:
                others = {s.node for other in seen if other != job for s in seen[other].shares}
                started[job] = seen[job]
                started[job].had_company = any(s.node in others for s in seen[job].shares)
            done = fresh + (fillers if 2 * len(started) > len(jobs) else [])
        elif hopeless:
            done = hopeless
        elif time.monotonic() - moved < (TRIED_S if fillers or tried else UNTRIED_S):
            continue
        else:
            done = fillers or tried or waiting
        run("scancel", *done)
        waiting = [job for job in waiting if job not in done]
        fillers = [job for job in fillers if job not in done]
        moved = time.monotonic()
    if fillers:
        run("scancel", *fillers)
    return started
