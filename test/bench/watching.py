"""What the journal and the metrics cost, and whether the witness tells the truth."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from datetime import datetime, timezone
from pathlib import Path
from statistics import median

from timing import BENCH, ETC, ROUNDS, microseconds, output, require, restart, run, show

POLICY = ETC / "policy.yaml"
JOURNAL = Path("/tmp/journal.jsonl")
WATCHED = f"journal: {JOURNAL}\nmetrics: /tmp/spolicy.prom\n"


def report():
    return json.loads(output("spolicy", "report", "--json", JOURNAL))


def start_with(plugins, policy):
    run("cluster", "stop")
    run("cluster", "forget")
    POLICY.write_text(policy)
    JOURNAL.unlink(missing_ok=True)
    conf = ETC / "slurm.conf"
    conf.write_text(re.sub("JobSubmitPlugins=.*", f"JobSubmitPlugins={plugins}", conf.read_text()))
    run("cluster", "start")


def time_in_plugin(policy):
    times = {"lua": [], "policy": [], "policy, watched": []}
    for name in list(times) * ROUNDS:
        POLICY.write_text(policy + (WATCHED if "watched" in name else ""))
        restart(name.split(",")[0])
        times[name] += microseconds(1000)
    for name in times:
        show(name, times[name])
    share = median(times["policy, watched"]) / median(times["lua"])
    require(f"{share:.2f} of Lua's median (must be at most 0.5)", share <= 0.5)


def keep_up(policy, senders=4, each=5000):
    start_with("policy", policy + WATCHED)
    run("run-as", "alice", "sbatch", "-QH", "--wrap=:")
    start = time.monotonic()
    clients = [subprocess.Popen(["run-as", "alice", "submit", "keep", str(each)])
               for _ in range(senders)]
    assert all(client.wait() == 0 for client in clients)
    rate = senders * each / (time.monotonic() - start)
    time.sleep(0.2)
    counts = report()
    require(f"{counts['decisions']} lines and {counts['dropped_lines']} dropped, 0.2 s after "
            f"{senders * each + 1} jobs at {rate:.0f} a second",
            counts["decisions"] == senders * each + 1 and counts["dropped_lines"] == 0)


def report_usage(lines, count):
    """Gives the lines again and again, from 2,000 users over a year, to spolicy report."""
    tails = [line[line.index('"event"'):] for line in lines if '"verdict"' in line]
    usage = Path("/tmp/usage")
    with subprocess.Popen(["time", "-f", "%U %S %M", "-o", usage, "spolicy", "report", "-"],
                          stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as reader:
        for number in range(count):
            moment = datetime.fromtimestamp(1.7e9 + number * 31536000 // count, timezone.utc)
            reader.stdin.write(f'{{"version":1,"time":"{moment.isoformat()}",'
                               f'"user":"user{number * 7919 % 2003}",{tails[number % len(tails)]}\n')
    assert reader.returncode == 0
    user, system, kibibytes = usage.read_text().split()
    return float(user) + float(system), int(kibibytes) / 1024


def report_speed():
    lines = JOURNAL.read_text().splitlines()
    _, fewer = report_usage(lines, 250000)
    seconds, memory = report_usage(lines, 1000000)
    require(f"report reads a million lines of {median(map(len, lines)):.0f} bytes in {seconds:.1f} s "
            "of CPU (must be under 10)", seconds < 10)
    require(f"it needs {memory:.0f} MiB, and {fewer:.0f} MiB for a quarter of them",
            memory < 1.5 * fewer)


def journal():
    print("The journal and the metrics: microseconds in the plugin, in slurmctld")
    shutil.copy(BENCH / "job_submit.lua", ETC)
    policy = POLICY.read_text()
    time_in_plugin(policy)
    keep_up(policy)
    report_speed()
    start_with("policy", policy)


def random_request(choose):
    """A user, and sbatch's options. Each option is left out more often than not."""
    choices = [
        (0.8, "-p", ["nextgen", "nextgen", "quad", "debug-nextgen", "debug-quad", "nextgen,quad"]),
        (0.4, "-N", [1, 1, 2, 3, 16, 17]),
        (0.5, "-n", [1, 4, 32, 84, 88, 118, 120, 200, 240, 1000]),
        (0.2, "-c", [2, 8, 30]),
        (0.1, "--ntasks-per-node=", [4, 60, 118, 120]),
        (0.5, "-t", ["30", "1:00:00", "4:00:00", "7-0", "8-0"]),
        (0.2, "--gpus-per-node=", [1, 2, 4]),
        (0.1, "--gpus=", [1, 3, 8]),
        (0.1, "--exclusive", [""]),
    ]
    options = [f"{flag}{choose.choice(values)}" for chance, flag, values in choices
               if choose.random() < chance]
    if choose.random() < 0.3:
        options.append(choose.choice(["--mem=64G", "--mem=600G", "--mem=0", "--mem-per-cpu=2G",
                                      "--mem-per-cpu=12G"]))
    script = choose.choice(["true"] * 12 + ["module load gcc/13.2.0", "module load gcc",
                                            "cd /tmp && module load gcc"])
    return choose.choice(["alice"] * 5 + ["bob"]), [*options, f"--wrap={script}"]


def refusals(requests, sign):
    """The numbers of the requests that sbatch sees refused with this sign of a plugin's work."""
    return {number for number, (user, options) in enumerate(requests)
            if re.search(sign, subprocess.run(["run-as", user, "sbatch", "-H", f"-J{number}", *options],
                                              capture_output=True, text=True).stderr)}


def witness():
    print("The witness: 2,000 random requests beside test/bench/ascend.lua")
    shutil.copy(BENCH / "job_submit.lua", ETC)
    policy = POLICY.read_text()
    choose = random.Random(int(os.environ.get("SPOLICY_SEED", 1)))
    requests = [random_request(choose) for _ in range(2000)]
    start_with("policy", policy)
    by_policy = refusals(requests, r"error: .* \[[a-z-]+\]\n")
    start_with("policy,lua,policy_witness", f"mode: audit\n{WATCHED}{policy}")
    by_script = refusals(requests, "Unspecified error")
    run("cluster", "stop")

    lines = [line for line in map(json.loads, JOURNAL.open()) if "witness" in line]
    for what, truth, key in [("script", by_script, "witness"), ("policy", by_policy, "if_enforced")]:
        told = {int(line["request"]["job_name"]) for line in lines if line[key]["verdict"] == "reject"}
        require(f"the {what} refuses {len(truth)} by itself; the journal is wrong about "
                f"{len(told ^ truth)}", told == truth)

    witnessed = report()["witnessed"]
    print(f"  {witnessed['agreed']} agreed and {witnessed['differed']} differed")
    for kind in witnessed["kinds"]:
        print(f"  {kind['jobs']:6} {kind['kind']}")
    pasted = Path("/tmp/pasted")
    shutil.copytree(ETC, pasted)
    (pasted / "policy.yaml").write_text(policy[:policy.index("\ntests:")] + "\ntests:\n" + "".join(
        test for kind in witnessed["kinds"] for test in kind["tests"]))
    tap = subprocess.run(["spolicy", "test", "--tap", pasted], capture_output=True, text=True)
    results = Counter(re.findall("^(ok|not ok)", tap.stdout, re.MULTILINE))
    print(f"  {results['not ok']} of its {results.total()} tests fail when pasted, as they should")
    if not results:
        sys.exit(tap.stderr)
    shutil.copy(JOURNAL, "/src/build/witness.jsonl")
    report_speed()
    start_with("policy", policy)
