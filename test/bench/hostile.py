"""The longest that a user can make the plugin take on 10,000 nodes, by a submission or an update."""

import os
import random
import re
import subprocess
from pathlib import Path

from large import KINDS, LARGE, PARTITIONS, POLICY, use_cluster
from timing import ETC, TIMINGS, require, run, show

REQUESTS = int(os.environ.get("SPOLICY_REQUESTS", 1500))
USUAL_PARTITIONS = 16
SCRIPT_BYTES = 4 * 1000 * 1000
GROUPS = [f"group{number}" for number in range(PARTITIONS - 3)]
RACKS = [f"rack{kind}x0" for kind in range(KINDS)]
COUNTS = [1, 2, 7, 119, 121, 5000, 65533]

PARTITION_LISTS = ["nextgen", "quad", "nextgen,quad,batch", ",".join(["nextgen", *GROUPS[:15]]),
                   ",".join(["nextgen", *GROUPS[:63]]), ",".join(["nextgen", "quad", *GROUPS[:120]])]
CONSTRAINTS = ["kind3", "|".join(RACKS), "[" + "|".join(RACKS) + "]",
               "[" + "&".join(f"{rack}*1" for rack in RACKS) + "]",
               "|".join(f"(kind{kind}&rack{kind}x0)" for kind in range(KINDS)), "a|" * 500 + "kind1"]
HOSTS = ["k0n0", ",".join(f"k{kind}n[0-198]" for kind in range(KINDS)),
         ",".join(f"k{kind}n{node}" for kind in range(KINDS) for node in range(0, 200, 2))]
GRES = ["gpu:1", "gpu:a100:4", "gpu:9", ",".join(f"g{number}:1" for number in range(15))]
MEMORY = ["1G", "64G", "900G", "9000G"]
LONG_TEXTS = ["a" * 1000, "a," * 50000]

# (sbatch's option, scontrol's field, values)
OPTIONS = [
    ("nodes", "NumNodes", [*COUNTS[:-1], "1-16", "2-5000"]),
    ("ntasks", "NumTasks", COUNTS),
    ("cpus-per-task", "CPUsPerTask", COUNTS),
    ("ntasks-per-node", "TasksPerNode", COUNTS),
    ("mincpus", "MinCPUsNode", COUNTS),
    ("time", "TimeLimit", [5, 600, "9-0"]),
    ("mem", "MinMemoryNode", MEMORY),
    ("mem-per-cpu", "MinMemoryCPU", MEMORY),
    ("gres", "Gres", GRES),
    ("gpus", None, COUNTS),
    ("gpus-per-task", None, COUNTS[:3]),
    ("constraint", "Features", CONSTRAINTS),
    ("prefer", "Prefer", CONSTRAINTS),
    ("nodelist", "ReqNodeList", HOSTS),
    ("exclude", "ExcNodeList", HOSTS),
    ("array", None, ["0-9", ",".join(map(str, range(900)))]),
    ("job-name", "Name", LONG_TEXTS),
    ("comment", "Comment", LONG_TEXTS),
]
# Each is repeated to the largest size that Slurm takes by default.
SCRIPT_PARTS = ["module load m/1\n", "ml m/1 n/1 o/1\n", 'a=$(b "$c" | d) && e;', "mxxxxe ", "\n"]


def write_scripts():
    texts = ["true"] + [part * (SCRIPT_BYTES // len(part)) + "\nml a/1" for part in SCRIPT_PARTS]
    paths = [Path(f"/tmp/hostile-{number}.sh") for number in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_text(f"#!/bin/sh\n{text}\n")
    return paths


def send(command):
    """Runs it as alice. Returns its output, and if Slurm called the plugin, the microseconds that
    it took and those of them on a processor."""
    os.truncate(TIMINGS, 0)
    result = subprocess.run(["run-as", "alice", *command], capture_output=True, text=True)
    calls = [[int(ns) / 1000 for ns in line.split()] for line in TIMINGS.read_text().splitlines()]
    return result.stdout.strip(), max(calls, default=None)


def draw_submission(draw, scripts):
    options = [f"--{name}={draw.choice(values)}" for name, _, values in
               draw.sample(OPTIONS, draw.randint(0, 5))]
    script = draw.choice(scripts) if draw.random() < 0.1 else scripts[0]
    return ["sbatch", "--parsable", "-H", "-p", draw.choice(PARTITION_LISTS), *options, str(script)]


def draw_update(draw):
    fields = [("Partition", PARTITION_LISTS)] + [row[1:] for row in OPTIONS if row[1]]
    return [f"{name}={draw.choice(values)}" for name, values in draw.sample(fields, draw.randint(1, 6))]


def time_request(submission, update):
    """The microseconds of the submission, and of the update if there was a job to update."""
    job, submitted = send(submission)
    updated = None
    if job:
        _, updated = send(["scontrol", "update", f"JobId={job}", *update])
        run("scancel", "--quiet", job)
    return submitted, updated


def shortened(words):
    return " ".join(word if len(word) < 40 else f"{word[:30]}...({len(word)})" for word in words)


def is_of_usual_size(submission, update):
    """Whether it has a short script, and lists at most USUAL_PARTITIONS partitions."""
    lists = [submission[4], *(field for field in update if field.startswith("Partition="))]
    return submission[-1].endswith("-0.sh") and all(names.count(",") < USUAL_PARTITIONS for names in lists)


def hostile():
    run("cluster", "stop", "slurmd")
    use_cluster(LARGE)
    run("cluster", "forget")
    (ETC / "policy.yaml").write_text(POLICY + "journal: /tmp/journal.jsonl\n")
    conf = ETC / "slurm.conf"
    conf.write_text(re.sub("JobSubmitPlugins=.*", "JobSubmitPlugins=stopwatch", conf.read_text()))
    run("cluster", "start")
    # sbatch waits until the plugin has its view.
    run("run-as", "alice", "sbatch", "-QH", "--wrap=:")

    seed = os.environ.get("SPOLICY_SEED") or str(random.randrange(10**9))
    print(f"Microseconds in the plugin for hostile requests on {LARGE} nodes (SPOLICY_SEED={seed})")
    draw, scripts = random.Random(seed), write_scripts()
    requests = [(draw_submission(draw, scripts), draw_update(draw)) for _ in range(REQUESTS)]
    times = [time_request(*request) for request in requests]
    for column, kind in enumerate(["submission", "update"]):
        timed = sorted((row[column], request) for row, request in zip(times, requests) if row[column])
        show(f"{len(timed)} {kind}s", [took for (took, _), _ in timed])
        show("on a processor", [worked for (_, worked), _ in timed])
        usual = [took for (took, _), (submission, update) in timed
                 if is_of_usual_size(submission, update * column)]
        show(f"{len(usual)} of a usual size", usual)
        for (took, worked), (submission, update) in timed[-3:]:
            print(f"    {took:8.0f} {worked:8.0f} {shortened(submission[3:] + update * column)}")
        (longest, _), _ = timed[-1]
        require(f"no {kind} over 10 ms", longest <= 10000)
