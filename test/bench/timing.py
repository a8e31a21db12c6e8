"""What the parts of the benchmark share. They run inside the sandbox."""

import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean, median

BENCH = Path("/src/test/bench")
ETC = Path(os.environ["SANDBOX_ETC"])
TIMINGS = Path("/tmp/timings")
# The machine's speed drifts, so the plugins take turns.
ROUNDS = int(os.environ.get("SPOLICY_ROUNDS", 5))
misses = []


def run(*command):
    subprocess.run([str(word) for word in command], check=True)


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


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
        run("cluster", "forget")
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
    assert len(times) >= count
    return times


def show(name, times):
    print(f"  {name:34} median {median(times):9.2f}  mean {mean(times):9.2f}  "
          f"most {max(times):10.1f}", flush=True)
