"""The benchmark's part inside the sandbox. test/bench/run starts it."""

import os
import random
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from hostile import hostile
from large import large
from timing import (BENCH, ETC, ROUNDS, microseconds, misses, require, require_refusal, restart, run,
                    show)
from watching import journal, witness

QUEUE = int(os.environ.get("SPOLICY_QUEUE", 50000))


def long_script():
    """A million bytes of commands, with a load at each end so that all of it must be read."""
    lines = ("# Sample {0}\n"
             'srun -n1 ./align --reference "$REFERENCE" --input data/sample_{0}.fastq > out/{0}.log\n'
             "gzip -9 out/{0}.log\n")
    text = "#!/bin/bash\nmodule load gcc/12.3.0\n"
    while len(text) < 1000000:
        text += lines.format(len(text))
    Path("/tmp/long.sh").write_text(text + "module load python/3.12\n")
    Path("/tmp/long-bad.sh").write_text(text + "module load python\n")
    return "/tmp/long.sh"


def controller():
    print("Microseconds in the plugin, in slurmctld")
    shutil.copy(BENCH / "job_submit.lua", ETC)
    script = long_script()
    empty, scan, full = defaultdict(list), defaultdict(list), {}
    for plugin in [""] + ["lua", "policy"] * ROUNDS:
        restart(plugin)
        empty[plugin] += microseconds(1000)
        if plugin:
            require_refusal("needs a version", "/tmp/long-bad.sh")
            scan[plugin] += microseconds(10, script)
    for what, times in [("empty queue", empty), ("1 MB script", scan)]:
        for plugin in times:
            show(f"{plugin or 'none'}, {what}", times[plugin])
    restart("")
    fillers = [subprocess.Popen(["run-as", "alice", "submit", "keep", str(QUEUE // 4)])
               for _ in range(4)]
    assert all(filler.wait() == 0 for filler in fillers)
    for plugin in ["policy", "lua"]:
        restart(plugin, keep_queue=True)
        full[plugin] = microseconds(5000)
        show(f"{plugin}, {QUEUE} queued", full[plugin])

    share = median(empty["policy"]) / median(empty["lua"])
    require(f"median, empty queue: {share:.2f} of Lua's (must be at most a third)", share <= 1 / 3)
    growth = median(full["policy"]) / median(empty["policy"])
    require(f"median, full queue: {growth:.2f} of that with an empty one (noise allows 1.25)",
            growth <= 1.25)


def client_conf(name, cli_filter, spank):
    folder = Path("/tmp") / name
    shutil.copytree(ETC, folder)
    shutil.copy(BENCH / "cli_filter.lua", folder)
    with open(folder / "slurm.conf", "a") as conf:
        conf.write(f"CliFilterPlugins={cli_filter}\n" if cli_filter else "")
    if spank:
        plugin = Path(os.environ["SANDBOX_PLUGINDIR"]) / "spank_policy.so"
        (folder / "plugstack.conf").write_text(f"optional {plugin}\n")
    if cli_filter:
        require_refusal("118", "-pnextgen", "-N1", "-n120", "--wrap=:", conf=folder / "slurm.conf")
    return {**os.environ, "SLURM_CONF": str(folder / "slurm.conf")}


def client():
    print("Microseconds of sbatch's wall time")
    restart("")
    setups = {"none": client_conf("none", None, False),
              "cli_filter/lua": client_conf("lua", "lua", False),
              "cli_filter/policy and SPANK": client_conf("policy", "policy", True)}
    command = [shutil.which("sbatch"), "-Q", "-H", "-Aroot", "-pnextgen", "-N1", "-n32", "--wrap=:"]
    times = {name: [] for name in setups}
    order = random.Random(1)
    for _ in range(2000):
        for name, environment in order.sample(list(setups.items()), len(setups)):
            start = time.perf_counter()
            _, status = os.waitpid(os.posix_spawn(command[0], command, environment), 0)
            times[name].append((time.perf_counter() - start) * 1e6)
            assert status == 0
    for name in setups:
        show(name, times[name])
    none, lua, ours = (median(times[name]) for name in setups)
    print(f"       {ours / none - 1:.1%} over none")
    require(f"{ours / lua:.3f} of the time with Lua (must be at most 1)", ours <= lua)


def limits():
    tree = os.environ["SANDBOX_BUILD"]
    owner = os.stat(tree)
    subprocess.run(["make", "-s", "-C", tree, "test/bench/limits"], check=True,
                   user=owner.st_uid, group=owner.st_gid, stdout=subprocess.DEVNULL)
    if subprocess.run([f"{tree}/test/bench/limits"]).returncode != 0:
        misses.append("limits")


# The last two replace the cluster.
parts = {part.__name__: part for part in [controller, client, limits, journal, witness, large, hostile]}
if not set(sys.argv[1:]) <= set(parts):
    sys.exit(f"The parts are: {' '.join(parts)}")
run(BENCH / "build")
for name, part in parts.items():
    if name in (sys.argv[1:] or parts):
        part()
sys.exit(1 if misses else 0)
