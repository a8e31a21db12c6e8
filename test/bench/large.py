"""The cost of the cluster view on 10,000 nodes of 50 kinds in 200 partitions."""

import re
import shutil
import subprocess
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from os import sysconf
from pathlib import Path
from statistics import median

from timing import BENCH, ETC, ROUNDS, microseconds, output, require, restart, run, show

KINDS, PARTITIONS, NODES_IN_A_RACK = 50, 200, 20
LARGE, SMALL = 10000, 100
WATCHED_S = 60
POLICY = """version: 1
partition_defaults: {cores_reserved_per_gpu: 1, max_time: 7d, modules: {require_version: reject}}
partitions:
  nextgen: {default_memory_per_core: 4027M, default_time: 1h, max_nodes: 16}
  quad: {default_memory_per_core: 10724M, default_time: 1h, max_nodes: 2}
  batch: {like: quad}
"""


def describe(node_count):
    """Yields slurm.conf's lines. The jobs go to nextgen, which has every kind, and to quad."""
    each = node_count // KINDS
    for kind in range(KINDS):
        gpus = [2, 4, 0][kind % 3]
        for first in range(0, each, NODES_IN_A_RACK):
            last = min(first + NODES_IN_A_RACK, each) - 1
            yield (f"NodeName=k{kind}n[{first}-{last}] State=CLOUD Sockets=2 "
                   f"CoresPerSocket={60 + kind // 3} RealMemory={960000 + 1000 * kind} "
                   f"Features=kind{kind},rack{kind}x{first}" + f" Gres=gpu:a100:{gpus}" * bool(gpus))

    def partition(name, kinds):
        return f"PartitionName={name} Nodes=" + ",".join(f"k{kind}n[0-{each - 1}]" for kind in kinds)

    yield partition("nextgen", range(KINDS))
    yield partition("quad", range(1, KINDS, 3))
    yield partition("batch", range(1, KINDS, 3)) + " Default=YES"
    for number in range(PARTITIONS - 3):
        yield partition(f"group{number}", {(number * step) % KINDS for step in range(1, 6)})


def use_cluster(node_count):
    run("cluster", "stop")
    Path("/var/spool/slurmctld/spolicy_last_view").unlink(missing_ok=True)
    conf = ETC / "slurm.conf"
    kept = [line for line in conf.read_text().splitlines()
            if not re.match("NodeName|PartitionName|Resume|Suspend|PrivateData", line)]
    cloud = output("bash", "-c", "source /src/test/sandbox/services.bash && cloud_settings")
    conf.write_text("\n".join([*kept, cloud, *describe(node_count), ""]))
    (ETC / "gres.conf").write_text("")


def start(plugin, more_policy=""):
    (ETC / "policy.yaml").write_text(POLICY + more_policy)
    restart(plugin)


@contextmanager
def jobs_coming_and_going():
    """Each second, ten jobs start and the last ten end."""
    done = threading.Event()

    def turn_over():
        while not done.wait(1):
            run("scancel", "--user=bob")
            run("run-as", "bob", "sbatch", "-Q", "-pnextgen", "-a1-10", "-t5", "--mem=1G", "--wrap=:")

    thread = threading.Thread(target=turn_over)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def controller():
    return Path("/proc", output("cluster", "pid"))


def processor_s(task):
    user, system = (task / "stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / sysconf("SC_CLK_TCK")


def share_of_a_core(tasks):
    before = [processor_s(task) for task in tasks]
    time.sleep(WATCHED_S)
    return [(processor_s(task) - used) / WATCHED_S for task, used in zip(tasks, before)]


def heap_mb():
    """job_submit/clock refuses a job of this name with the bytes in use."""
    said = subprocess.run(["sbatch", "-Jheap", "--wrap=:"], capture_output=True, text=True).stderr
    return int(re.search(r"heap (\d+)", said)[1]) / 1e6


def peak_mb():
    return int(re.search(r"VmHWM:\s*(\d+)", (controller() / "status").read_text())[1]) * 1024 / 1e6


def watch_the_refresher():
    used = {}
    for plugin in ["", "policy"]:
        start(plugin)
        refreshers = [task for task in controller().glob("task/*")
                      if (task / "comm").read_text() == "spolicy-view\n"]
        assert len(refreshers) == bool(plugin)
        with jobs_coming_and_going():
            whole, *refresher = share_of_a_core([controller(), *refreshers])
        started = int(re.search(r"Jobs started: *(\d+)", output("sdiag"))[1])
        assert started > 0, "no job has started"
        used[plugin] = heap_mb(), peak_mb()
        print(f"  {plugin or 'none':8} {started} jobs start; slurmctld uses {whole:.1%} of a core, "
              f"{used[plugin][0]:.0f} MB of heap and at most {used[plugin][1]:.0f} MB in all")
    heap, peak = (ours - bare for ours, bare in zip(used["policy"], used[""]))
    require(f"the refresher uses {refresher[0]:.2%} of a core (must be under 1%)", refresher[0] < 0.01)
    require(f"the plugin holds {heap:.0f} MB, and adds {peak:.0f} MB to the peak (must be under 50)",
            max(heap, peak) < 50)


def time_submissions(setups):
    """For each of {name: (plugin, more policy)}: each job's microseconds, and each round's rate."""
    times, rates = defaultdict(list), defaultdict(list)
    for name in list(setups) * ROUNDS:
        start(*setups[name])
        with jobs_coming_and_going():
            began = time.monotonic()
            times[name] += microseconds(2000)
            rates[name].append(2000 / (time.monotonic() - began))
    for name in setups:
        show(name, times[name])
        print(f"  {'':34} {min(rates[name]):.0f} to {max(rates[name]):.0f} jobs a second, "
              f"median {median(rates[name]):.0f}")
    return times, rates


def large():
    shutil.copy(BENCH / "job_submit.lua", ETC)
    run("cluster", "stop", "slurmd")
    print(f"Microseconds in the plugin on {SMALL} nodes")
    use_cluster(SMALL)
    small, _ = time_submissions({"policy": ["policy"]})
    print(f"The same on {LARGE} nodes")
    use_cluster(LARGE)
    times, rates = time_submissions({
        "none": [""], "lua": ["lua"], "policy": ["policy"],
        "policy with a journal": ["policy", "journal: /tmp/journal.jsonl\n"]})

    growth = median(times["policy"]) / median(small["policy"])
    require(f"median: {growth:.2f} of that on {SMALL} nodes (must be at most 2)", growth <= 2)
    for name, most in [("policy", 1 / 3), ("policy with a journal", 1 / 2)]:
        share = median(times[name]) / median(times["lua"])
        require(f"{name}: {share:.2f} of Lua's median (must be at most {most:.2f})", share <= most)
        require(f"{name}: no request over 10 ms", max(times[name]) <= 10000)
    require("jobs a second: the median is within the range of no plugin's rounds",
            median(rates["policy"]) >= min(rates["none"]))
    watch_the_refresher()
