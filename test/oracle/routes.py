"""No list, preference, choice of nodes or half-applied update gets an allocation past routes.yaml."""

import time
from pathlib import Path

import cluster
import shrink
from allocations import batch_sizes, breaches
from cluster import JUDGED

RESERVATIONS = {"demo": ["Nodes=thin-[11-12],mig-6"], "spare": ["Nodes=thin-10,fat-5"],
                "lesson": ["Nodes=thin-9", "PartitionName=teach"]}
LAST_VIEW = Path("/var/spool/slurmctld/spolicy_last_view")
DEMO_NODES = {"thin-11", "thin-12", "mig-6"}
GPU_TYPES = ["a100:1", "1g.10gb:1"]
# Slurm stops at one of these, and keeps what it has applied of the update.
BAD_FIELDS = ["Features=typo", "Prefer=typo", "Nice=-1", "Licenses=none:1", "Dependency=bad",
              "ExcNodeList=none", "ReqNodeList=none", "ReservationName=none", "QOS=none",
              "Gres=none:1", "NumNodes=3-2", "NumTasks=0", "TimeMin=9-0", "Priority=99999999"]


def prepare(_policy):
    cluster.run("sacctmgr", "-i", "add", "qos", "express", "Priority=100")
    cluster.run("sacctmgr", "-i", "modify", "user", JUDGED, "set", "qos=normal,express")
    site = cluster.use_policy()
    # The controller starts from the last round's copy, which would show reservations that are gone.
    cluster.run("cluster", "crash")
    LAST_VIEW.unlink(missing_ok=True)
    cluster.start_afresh()
    for name, settings in RESERVATIONS.items():
        if cluster.run("scontrol", "show", "reservation", name).stdout.startswith("ReservationName="):
            continue
        made = cluster.run("scontrol", "create", "reservation", f"ReservationName={name}",
                           f"Users={JUDGED}", "StartTime=now", "Duration=30-0", *settings)
        assert made.returncode == 0, made.stdout
    wait_until_the_plugin_sees_them()
    return site


def wait_until_the_plugin_sees_them():
    """It learns of a new reservation only when it next reads the cluster, and then saves its view."""
    deadline = time.monotonic() + 60
    while not (LAST_VIEW.exists() and all(f'"{name}"' in LAST_VIEW.read_text() for name in RESERVATIONS)):
        assert time.monotonic() < deadline, "the plugin's view lacks a reservation"
        time.sleep(0.1)


def some_of(generator, names):
    return ",".join(generator.random.sample(list(names), generator.pick([1, 2])))


def draw_request(generator):
    """A plainer request than most, so that it often starts, with some of the routes."""
    pick, chance = generator.pick, generator.chance
    partition, *rest = generator.request()
    options = [partition] * chance(0.8) + [word for word in rest if chance(0.6)]
    gpus = generator.random.sample(GPU_TYPES, 2)
    routes = [
        (0.5, f"-t{pick([30, 61, 240])}"),
        (0.2, "--comment=class"),
        (0.3, f"--prefer={pick(['fat', 'amd', 'thin', 'mig', generator.constraint()])}"),
        (0.15, f"--exclude={generator.hosts(pick([1, 4, 8, 12]))}"),
        (0.1, f"--nodelist={pick(['thin-1,fat-1', 'fat-[1-2]', 'mig-1', 'thin-[1-2],mig-2'])}"),
        (0.3, f"--reservation={some_of(generator, RESERVATIONS)}"),
        (0.3, f"--qos={some_of(generator, ['express', 'normal'])}"),
        (0.5 * bool(generator.type["gpu_count"]),
         pick(["--gres=gpu:" + ",gpu:".join(gpus), "--gpus-per-node=" + ",".join(gpus),
               "--gpus=" + ",".join(gpus)]))]
    return options + [word for probability, word in routes if chance(probability)]


def draw_update(generator):
    pick = generator.pick
    route = pick([f"QOS={some_of(generator, ['express', 'normal'])}", "Prefer=fat", "Features=",
                  f"ReservationName={some_of(generator, RESERVATIONS)}", "TimeLimit=30",
                  "Gres=gpu:" + pick(GPU_TYPES), "ExcNodeList=", "Partition=gpu"])
    return [*generator.update(cluster.gres_prefix()), *[route] * generator.chance(0.6),
            *[pick(BAD_FIELDS)] * generator.chance(0.6)]


def broken_rules(site, allocation):
    shown, nodes = allocation.shown, {share.node for share in allocation.shares}
    types = {site.type_of(node)["name"] for node in nodes}
    is_long = allocation.minutes > 60
    asks_for_a100 = any("a100" in value for key, value in shown.items() if key.startswith("TresPer"))
    rules = {
        "short-express": is_long and shown["QOS"].split(",")[0] == "express",
        "short-demo": is_long and nodes & DEMO_NODES,
        "short-a100": is_long and asks_for_a100,
        "class-on-thin": shown.get("Comment") == "class" and types != {"thin"}}
    return [name for name, is_broken in rules.items() if is_broken]


def admit(options, updates, tally):
    """{job: all that was asked of it} if the policy accepts the request, which is then held."""
    job = cluster.could_start(JUDGED, options) and cluster.hold(JUDGED, options)
    if not job:
        return {}
    tally.count("queued")
    return {job: shrink.join(options, cluster.update_all(job, updates, tally))}


def release(site, asked, tally):
    started = cluster.allocate(list(asked))
    for job, words in asked.items():
        if job not in started:
            tally.differ("never started, by a way round", words)
            continue
        tally.count("allocated")
        for option in ["--prefer", "--exclude", "--nodelist", "--reservation", "--qos"]:
            tally.count(f"allocated with {option}", times=any(word.startswith(option) for word in words))
        for limit in breaches(site, started[job]) + broken_rules(site, started[job]):
            tally.fault(f"breaks {limit}", words, started[job])


def examine(site, words, tally):
    release(site, admit(*shrink.split(words), tally), tally)


def check(site, generator, count, tally):
    for size in batch_sizes(count, tally):
        asked = {}
        while len(asked) < size:
            options = draw_request(generator)
            updates = [draw_update(generator) for _ in range(generator.pick([0, 1, 2]))]
            asked.update(admit(options, updates, tally))
        release(site, asked, tally)
