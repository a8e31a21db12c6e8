"""The benchmark's part inside the sandbox. test/bench/run starts it."""

import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

BENCH = Path("/src/test/bench")
ETC = Path(os.environ["SANDBOX_ETC"])
TIMINGS = Path("/tmp/timings")
QUEUE = int(os.environ.get("SPOLICY_QUEUE", 50000))
# The machine's speed drifts, so the plugins take turns.
ROUNDS = 5
misses = []


def run(*command):
    subprocess.run([str(word) for word in command], check=True)


def require(what, holds):
    print(f"  {'ok  ' if holds else 'MISS'} {what}", flush=True)
    if not holds:
        misses.append(what)


def require_refusal(words, *options, conf=ETC / "slurm.conf"):
    """Shows that the plugin about to be timed is at work."""
    result = subprocess.run(["run-as", "alice", "env", f"SLURM_CONF={conf}", "sbatch", *options],
                            capture_output=True, text=True)
    if result.returncode == 0 or words not in result.stderr:
        sys.exit(f"sbatch {options} was not refused: {result.stderr}")


def restart(plugin, keep_queue=False):
    run("cluster", "stop")
    if not keep_queue:
        for state in Path("/var/spool/slurmctld").glob("job_state*"):
            state.unlink()
    chain = ",".join(filter(None, ["clock", plugin, "clock"]))
    conf = ETC / "slurm.conf"
    conf.write_text(re.sub("JobSubmitPlugins=.*", f"JobSubmitPlugins={chain}", conf.read_text()))
    run("cluster", "start")
    if plugin:
        require_refusal("needs a version", "--wrap", "module load gcc")


def microseconds(count, *script):
    if TIMINGS.exists():
        os.truncate(TIMINGS, 0)
    run("run-as", "alice", "submit", "keep", count, *script)
    times = [int(line) / 1000 for line in TIMINGS.read_text().split()]
    assert len(times) == count
    return times


def show(name, times):
    print(f"  {name:34} median {median(times):9.2f}  mean {mean(times):9.2f}  "
          f"most {max(times):10.1f}", flush=True)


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

    for what, times, average, least in [("median, empty queue", empty, median, 10),
                                        ("mean, full queue", full, mean, 50),
                                        ("median, 1 MB script", scan, median, 10)]:
        ratio = average(times["lua"]) / average(times["policy"])
        require(f"{what}: {ratio:.1f} times less than Lua (must be {least})", ratio >= least)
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
    require(f"{ours / none - 1:.1%} over none (must be within 10%)", ours <= 1.1 * none)
    require(f"{ours / lua:.3f} of the time with Lua (must be at most 1)", ours <= lua)


def limits():
    tree = os.environ["SANDBOX_BUILD"]
    owner = os.stat(tree)
    subprocess.run(["make", "-s", "-C", tree, "test/bench/limits"], check=True,
                   user=owner.st_uid, group=owner.st_gid, stdout=subprocess.DEVNULL)
    if subprocess.run([f"{tree}/test/bench/limits"]).returncode != 0:
        misses.append("limits")


parts = {part.__name__: part for part in [controller, client, limits]}
if not set(sys.argv[1:]) <= set(parts):
    sys.exit(f"The parts are: {' '.join(parts)}")
run(BENCH / "build")
for name in sys.argv[1:] or parts:
    parts[name]()
sys.exit(1 if misses else 0)
