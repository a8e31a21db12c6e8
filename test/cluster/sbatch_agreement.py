#!/usr/bin/env python3
"""Compares "spolicy explain" with the real sbatch on random command lines, variables and scripts.

The policy prints each field of a job as a warning. Where a request reaches the controller, explain
must print the same. Where sbatch stops before that, explain should stop too.

Usage: sbatch_agreement.py policy | SEED COUNT
"""

import json
import os
import random
import re
import shlex
import subprocess
import sys

# Fields that tell of the moment, the machine or the user's rank, and not of the options.
NOT_FROM_OPTIONS = {"now", "begin", "deadline", "alloc_node", "script_lines", "priority"}

COUNTS = ["1", "2", "2", "3", "4", "4", "8", "+2", " 2", "02"]
SIZES = ["100", "1G", "2g", "1500M", "1GB", "4096K", "0", "+1G", "1T"]
TIMES = ["5", "90", "1:30", "2:00:00", "1-0", "1-2:30", "1-02:03:04", "0", "UNLIMITED", "-1"]
GPUS = ["1", "2", "4", "a100:1", "a100:2", "0"]
HOSTS = ["c1", "c1,c1", "c2,c1", "c[1-3]", "c[1-2],c2", "c1 c2", "./hosts", "/tmp/hosts"]
FILES = ["out", "logs/%j.out", "/tmp/x", "none", "../up"]
WORDS = ["a", "Mixed", "x y", "a,b"]
BAD = ["", "x", "-1", "1.5", "0", "1k"]

# Each option with values that sbatch takes. None stands for no value.
OPTIONS = {
    "account": WORDS, "acctg-freq": ["task=30"], "array": ["1-5", "0-9:2%2", "1%2,3-4"],
    "batch": ["fast"], "bb": ["capacity=1G"], "begin": ["now+1hour", "tomorrow"],
    "chdir": ["/tmp", "sub", "/var/../tmp"], "comment": WORDS, "constraint": ["fast", "fast&big"],
    "container": ["/tmp/bundle"], "contiguous": [None], "cores-per-socket": COUNTS,
    "cpu-freq": ["high", "Performance", "1200000-2400000:OnDemand", "low-medium:ondemand"],
    "cpus-per-gpu": COUNTS, "cpus-per-task": COUNTS, "deadline": ["now+9days"],
    "delay-boot": ["5", "0:30"], "dependency": ["singleton"],
    "distribution": ["block", "cyclic:cyclic", "arbitrary"], "error": FILES, "exclude": HOSTS,
    "exclusive": [None, "user", "mcs"], "export": ["ALL", "NONE", "A=1"], "extra": WORDS,
    "extra-node-info": ["1", "2:2", "1:2:1", "*:2", "1-2:2"], "get-user-env": [None],
    "gpu-bind": ["closest", "single:1"], "gpu-freq": ["high"], "gpus": GPUS,
    "gpus-per-node": GPUS, "gpus-per-socket": GPUS, "gpus-per-task": GPUS[:-1],
    "gres": ["gpu", "gpu:2", "gpu:a100:1", "none", "gpu:0", ""],
    "gres-flags": ["enforce-binding", "Disable-Binding"],
    "hint": ["nomultithread", "multithread", "compute_bound", "MEMORY_BOUND"], "hold": [None],
    "ignore-pbs": [None], "input": FILES, "job-name": WORDS, "kill-on-invalid-dep": ["yes", "no"],
    "licenses": ["sim", "sim:2", "sim:+3,cad", "sim;cad:0"],
    "mail-type": ["BEGIN", "end,fail", "ALL", "NONE", "TIME_LIMIT_80,odd"], "mail-user": WORDS,
    "mcs-label": WORDS, "mem": SIZES, "mem-bind": ["local"], "mem-per-cpu": SIZES,
    "mem-per-gpu": SIZES, "mincpus": COUNTS, "network": ["single"], "nice": [None, "5", "+7", "0"],
    "no-kill": [None], "no-requeue": [None], "nodefile": ["hosts"], "nodelist": HOSTS,
    "nodes": COUNTS + ["1-2", "2-4", "-4", "2-0", "1,2,4", "1-4:2"], "ntasks": COUNTS,
    "ntasks-per-core": ["1"], "ntasks-per-gpu": COUNTS, "ntasks-per-node": COUNTS,
    "ntasks-per-socket": COUNTS, "open-mode": ["append"], "output": FILES, "overcommit": [None],
    "oversubscribe": [None], "partition": ["cpu", "cpu,gpu", "gpu,"], "prefer": ["big"],
    "priority": ["5"], "profile": ["none"], "propagate": [None], "qos": ["Normal"],
    "requeue": [None], "reservation": ["class"], "segment": ["1"], "signal": ["USR1@60"],
    "sockets-per-node": ["1", "2"], "spread-job": [None], "switches": ["1", "2@10", "1@1:00:00"],
    "threads-per-core": ["1", "2"], "time": TIMES, "time-min": TIMES[:3], "tmp": SIZES,
    "tres-bind": ["gres/gpu:closest"],
    "tres-per-task": ["cpu=2", "gres/gpu=1", "license/sim=2", "cpu=2,gres/gpu=1"],
    "use-min-nodes": [None], "wait-all-nodes": ["1"], "wckey": WORDS,
}  # fmt: skip
LETTERS = {
    "account": "A", "array": "a", "chdir": "D", "constraint": "C", "cpus-per-task": "c",
    "error": "e", "exclude": "x", "extra-node-info": "B", "gpus": "G", "hold": "H",
    "job-name": "J", "licenses": "L", "nodelist": "w", "nodes": "N", "ntasks": "n", "output": "o",
    "overcommit": "O", "oversubscribe": "s", "partition": "p", "qos": "q", "time": "t",
}  # fmt: skip
VARIABLES = {
    "SBATCH_ACCOUNT": WORDS, "SBATCH_CONSTRAINT": ["big"], "SBATCH_CPUS_PER_GPU": COUNTS,
    "SBATCH_EXCLUSIVE": ["", "user"], "SBATCH_GPUS": GPUS, "SBATCH_GRES": ["gpu:1"],
    "SBATCH_HINT": OPTIONS["hint"], "SLURM_HINT": ["nomultithread"], "SBATCH_IGNORE_PBS": ["1", "0"],
    "SBATCH_MEM_PER_CPU": SIZES, "SBATCH_MEM_PER_NODE": SIZES, "SBATCH_OUTPUT": FILES,
    "SBATCH_OVERCOMMIT": ["1", "0", "yes", "no"], "SBATCH_PARTITION": ["gpu"],
    "SBATCH_THREADS_PER_CORE": ["1", "2"], "SBATCH_TIMELIMIT": TIMES, "SBATCH_NO_REQUEUE": ["1"],
    "SBATCH_REQ_SWITCH": ["2"], "SBATCH_WAIT4SWITCH": ["7"], "SBATCH_NETWORK": ["single"],
}  # fmt: skip
PBS = [
    "-l walltime=5:00:00", "-l nodes=2:ppn=4", "-l nodes=1:ppn=2:gpus=1,mem=2gb", "-l nodes=c1+c2",
    "-l select=2:ncpus=8:mpiprocs=2", "-l select=1:ncpus=4:mem=1gb", "-l pmem=1gb,cput=30",
    "-l naccelerators=2", "-l accelerator=True,file=1gb", "-l proc=fast,nice=3", "-N name",
    "-q gpu", "-m abe -M me", "-m n", "-j oe -V", "-o out -e err", "-A Lab", "-t 1-3", "-h",
    "-W depend=singleton", "-p 4", "-r n -S /bin/sh", "-X", "stray",
]  # fmt: skip
LSF = [
    "-W 300", "-n 4", "-n 2,8", "-M 2048", "-M 1G", "-q gpu", "-J name", "-x", "-m 'c1 c2'",
    "-cwd /tmp", "-o out -e err", "-R span",
]  # fmt: skip


def policy():
    """A policy that says what it sees of each field in the manual."""
    with open("/src/doc/conditions.md", encoding="utf-8") as page:
        table = page.read().split("<!-- fields -->")[1].split("<!-- end -->")[0]
    names = [n for n in re.findall(r"^\| `(\w+)`", table, re.M) if n not in NOT_FROM_OPTIONS]
    rules = [
        {"name": f"f{i}", "warn": " ".join(f"{n}=<${{{n}}}>" for n in names[i:][:16])}
        for i in range(0, len(names), 16)
    ]
    return {"version": 1, "default_partition": "cpu", "hardware": "policy", "rules": rules}


def draw_option(rng, known):
    name = rng.choice(known)
    value = rng.choice(OPTIONS[name])
    if value is None:
        return [f"-{LETTERS[name]}" if name in LETTERS and rng.random() < 0.5 else f"--{name}"]
    if rng.random() < 0.03:
        value = rng.choice(BAD)
    forms = [[f"--{name}={value}"]]
    if None not in OPTIONS[name]:
        forms.append([f"--{name}", value])
    if name in LETTERS and value:
        forms += [[f"-{LETTERS[name]}{value}"], [f"-{LETTERS[name]}", value]]
    return rng.choice(forms)


def draw_script(rng, known):
    lines = [
        "#SBATCH " + shlex.join(draw_option(rng, known)) + rng.choice(["", " # why"])
        for _ in range(rng.randrange(4))
    ]
    for marker, choices, chance in ("#PBS", PBS, 0.25), ("#BSUB", LSF, 0.1):
        if rng.random() < chance:
            lines += [f"{marker} {line}" for line in rng.sample(choices, rng.randint(1, 3))]
    if rng.random() < 0.2:
        lines.append("date")
    rng.shuffle(lines)
    return "\n".join(["#!/bin/sh", *lines, "true", ""])


def run(command, variables):
    done = subprocess.run(
        command, env={**os.environ, **variables}, capture_output=True, text=True, check=False
    )
    said = done.stdout + done.stderr
    # Older releases bind to "gpu", and newer ones to "gres/gpu".
    plain = " ".join(said.split()).replace("gres/gpu", "gpu")
    return dict(re.findall(r"(\w+)=<([^>]*)>", plain)), said


def known_options():
    """Those that this release's sbatch has."""
    return [
        name
        for name in OPTIONS
        if "unrecognized" not in run(["sbatch", f"--{name}", "--usage", "--usage"], {})[1]
    ]


def compare(rng, known):
    """Returns how the two stand on one request, and the request."""
    words = [word for _ in range(rng.randrange(5)) for word in draw_option(rng, known)]
    variables = {n: rng.choice(VARIABLES[n]) for n in rng.sample(list(VARIABLES), rng.randrange(3))}
    script = draw_script(rng, known)
    with open("drawn.sh", "w", encoding="utf-8") as file:
        file.write(script)
    real, real_said = run(["sbatch", "--test-only", *words, "drawn.sh"], variables)
    ours, ours_said = run(
        ["spolicy", "-c", "/etc/slurm/policy.yaml", "explain", "--json", "--", *words, "drawn.sh"],
        variables,
    )
    request = f"{variables} {shlex.join(words)} {script!r}"
    if real and ours:
        # The time left before a deadline depends on the second in which the job is judged.
        if "--deadline" in request:
            real.pop("time", None)
        wrong = {n: (real[n], ours.get(n)) for n in real if real[n] != ours.get(n)}
        return ("differ" if wrong else "agree"), f"{request}\n    sbatch, explain: {wrong}"
    if real:
        # explain also foresees what the controller refuses after the policy has spoken.
        kind = "both refuse" if "allocation failure" in real_said else "differ"
        return kind, f"{request}\n    {ours_said.strip()}"
    if ours and "releases of Slurm refuse" not in ours_said:
        return "only sbatch refuses", f"{request}\n    {real_said.strip().splitlines()[:1]}"
    return "both refuse", request


def main():
    if sys.argv[1] == "policy":
        print(json.dumps(policy()))
        return 0
    rng = random.Random(int(sys.argv[1]))
    with open("hosts", "w", encoding="utf-8") as file:
        file.write("c2\nc1\nc2\n")
    known = known_options()
    counts = dict.fromkeys(["agree", "both refuse", "only sbatch refuses", "differ"], 0)
    for _ in range(int(sys.argv[2])):
        kind, detail = compare(rng, known)
        counts[kind] += 1
        if kind in ("differ", "only sbatch refuses"):
            print(f"{kind}: {detail}")
    print(counts)
    return 1 if counts["differ"] or counts["agree"] < sum(counts.values()) / 2 else 0


if __name__ == "__main__":
    sys.exit(main())
