"""Try: lines cure, rewrites are final, and the command, the client and the controller agree."""

import functools
import itertools
import os
import re
import shlex

import cluster
from cluster import BARE, JUDGED, LATER
from verdicts import runs_bare

FLAGS = {"tasks": "ntasks", "tasks_per_node": "ntasks-per-node", "min_cpus_per_node": "mincpus",
         "memory_per_cpu": "mem-per-cpu", "memory_per_node": "mem", "gpus_per_node": "gpus-per-node"}
SUSPECTS = ["--threads-per-core", "--cpus-per-gpu", "-C", "-w", "--mincpus", "--overcommit",
            "--ntasks-per-socket", "--gpus-per-socket", "--ntasks-per-gpu", "--ntasks-per-core",
            "--exclusive", "--mem", "--ntasks-per-node", "--sockets-per-node", "--cores-per-socket",
            "--hint"]
# For each option that a request may have, the later one that asks for least in its place.
LEAST = {"-c": "-c1", "-t": "-t1", "-C": "--constraint=", "--exclusive": "--exclusive=user",
         "--gres=": "--gres=gpu:1",
         **{f"--{name}=": f"--{name}=1" for name in [
             "ntasks-per-node", "ntasks-per-socket", "ntasks-per-core", "ntasks-per-gpu", "gpus",
             "gpus-per-node", "gpus-per-task", "gpus-per-socket", "cpus-per-gpu", "mincpus", "mem",
             "mem-per-cpu", "mem-per-gpu", "tmp", "sockets-per-node", "cores-per-socket",
             "threads-per-core"]}}


@functools.cache
def client_configuration():
    """A slurm.conf, beside the policy, that turns the cli_filter on."""
    folder = os.environ["SANDBOX_ETC"]
    with open(f"{folder}/client.conf", "w", encoding="utf-8") as file:
        file.write(f"Include {folder}/slurm.conf\nCliFilterPlugins=policy\n")
    return file.name


def restate(options, changes):
    """The request that asks outright for what the policy made of it. None if that is more
    nodes than --ntasks or --gpus, which would lower them."""
    if changes.get("cpus_per_gpu", True) is None:
        options = [word for word in options if not word.startswith("--cpus-per-gpu")]
    changes = {name: value for name, value in changes.items() if value is not None}
    if "memory_per_node" in changes:
        options = [word for word in options if not word.startswith("--mem-per-cpu")]
    given = next((word[2:].split("-") for word in options if word.startswith("-N")), [])
    words = ["--use-min-nodes"] * bool(changes.pop("use_min_nodes", None))
    if changes.keys() & {"min_nodes", "max_nodes"}:
        low = changes.pop("min_nodes", (given or ["1"])[0])
        high = changes.pop("max_nodes", (given or [low])[-1])
        # Beside one node count, sbatch makes up a task for each socket, core and thread asked for.
        counted = len(set(given)) == 1 or any(
            word.startswith(("-n", "--ntasks-per-node", "--ntasks-per-gpu", "--gpus-per-task"))
            or word.startswith("-w") and not given for word in options)
        if not counted and low == high:
            words.append(f"--ntasks={low}")
        counts = [re.fullmatch(r"(?:-n|--gpus=(?:\w+:)?)(\d+)", word) for word in options
                  if "gpus" not in changes or word.startswith("-n")]
        if any(count and int(count[1]) < int(high) for count in counts):
            return None
        words.append(f"--nodes={low}-{high}")
    return options + words + [f"--{FLAGS.get(name, name)}={value}" for name, value in changes.items()]


def culprit(options, kept):
    """The first suspect, or else two, without which bare Slurm takes the request, or None.
    The options in `kept` are added to each try."""
    present = [suspect for suspect in SUSPECTS if any(word.startswith(suspect) for word in options)]
    for suspects in [*itertools.combinations(present, 1), *itertools.combinations(present, 2)]:
        rest = [word for word in options if not word.startswith(suspects)]
        # --gpus-per-socket cannot do without a count of sockets.
        rest += ["--sockets-per-node=1"] * ("--sockets-per-node" in suspects)
        if cluster.submit(BARE, [LATER, *rest, *kept]).job:
            return " and ".join(suspects)
    return None


def could_be_cured(site, options):
    """Whether the request can start once it asks for the least of everything, in some partition.
    This owes nothing to spolicy's own advice."""
    least = ["-N1", "-n1", *(LEAST[start] for start in LEAST
                             if any(word.startswith(start) for word in options))]
    # Of a list of nodes, the first is left.
    least += [re.sub(r"\[.*", "1", word) for word in options if word.startswith("-w")]
    places = [[], ["--gpus=1"], *([f"-p{name}"] for name in site.partitions)]
    return any(cluster.could_start(JUDGED, options + least + place) for place in places)


def check_advice(options, advice, tally):
    cured = cluster.submit(JUDGED, [LATER, *options, *advice])
    if cured.job:
        tally.count("Try: lines accepted")
    elif cured.findings or not cured.reached_controller:
        tally.fault("the Try: line is refused", options, advice, cured.text)
    else:
        # Bare Slurm is given the site's default memory, as DefMemPerCPU would give it.
        default = cluster.explain(options + advice)["changes"].get("memory_per_cpu")
        blame(options + [f"--mem-per-cpu={default}"] * bool(default), advice, cured, tally)


def blame(options, advice, cured, tally):
    """Finds out why Slurm refuses a request that passes the policy with the advice added."""
    if cluster.submit(BARE, [LATER, *options, *advice]).job and runs_bare(options + advice):
        tally.fault("the Try: line is rewritten to what Slurm refuses", options, advice, cured.text)
    elif runs_bare(options):
        tally.fault("Slurm refuses the request only with the Try: line", options, advice, cured.text)
    elif own := culprit(options, kept=advice):
        tally.differ("Try: lines on requests that Slurm refuses with or without them", options,
                     advice, f"for {own}")
    else:
        tally.fault("Slurm refuses the Try: line for no cause found", options, advice, cured.text)


def check_rewrite(options, changes, tally):
    tally.count("rewritten jobs")
    restated = restate(options, changes)
    if not restated:
        tally.differ("rewritten jobs that sbatch's options cannot express", options, changes)
        return
    again = cluster.explain(restated)
    tally.count("rewritten jobs judged again")
    if not again or again["verdict"] != "accept" or again["changes"]:
        tally.fault("a rewritten job is not left alone", options, changes,
                    again and (again["changes"], again["findings"]))


def hides_min_cpus(options):
    """sbatch sends only the larger of --cpus-per-task and --mincpus."""
    counts = dict(re.findall(r"(?:^| )(-c|--mincpus=)(\d+)", " ".join(options)))
    return 0 < int(counts.get("--mincpus=", 0)) <= int(counts.get("-c", 0))


def needs_second_line(options, advice):
    """Whether the controller's Try: line leads to one for a --mincpus that it could not see."""
    more = hides_min_cpus(options) and cluster.submit(JUDGED, [LATER, *options, *advice]).advice
    return (bool(more) and more[0].startswith("--mincpus=") and
            not cluster.submit(JUDGED, [LATER, *options, *advice, *more]).findings)


def check_client(site, options, controller, tally):
    client = cluster.submit(JUDGED, [LATER, *options], SLURM_CONF=client_configuration())
    tally.count("refused by the cli_filter", times=not client.reached_controller)
    if (bool(client.job), client.findings, client.advice) == (
            bool(controller.job), controller.findings, controller.advice):
        return
    has_gpus = any("gpu" in word for word in [*options, *client.advice] if word.startswith("--"))
    memory_is_unknown = has_gpus and not any(word.startswith("--mem") for word in options)
    named = {name for word in options if word.startswith("-p") for name in word[2:].split(",")}
    has_reserve = any(site.partitions[name]["cores_reserved_per_gpu"] for name in named)
    both_refuse = controller.findings and client.findings and not client.reached_controller
    finds_no_more = set(client.findings) <= set(controller.findings)
    if both_refuse and (has_reserve or memory_is_unknown and finds_no_more):
        tally.differ("the cli_filter's refusal leaves out default memory or the reserve", options,
                     client.advice, controller.advice)
    else:
        tally.fault("the cli_filter differs", options, client.text, controller.text)


def check_help(site, options, controller, tally):
    """Each refusal has a Try: line, or else says what to change."""
    tally.count("Try: lines", times=bool(controller.advice))
    if not controller.advice and not re.search(r"error: To run in .*, change ", controller.text):
        tally.fault("a refusal says neither what to try nor what to change", options, controller.text)
    if could_be_cured(site, options):
        tally.count("refusals that an option could cure")
        if not controller.advice:
            tally.differ("refusals that an option could cure, with no Try: line", options,
                         *controller.findings)


def examine(site, options, tally):
    controller = cluster.submit(JUDGED, [LATER, *options])
    if not controller.reached_controller:
        tally.differ("sbatch itself refuses", options, controller.last_line)
        return
    tally.count("verdicts")
    tally.count("refused by the policy" if controller.findings else "passed by the policy")
    if controller.findings:
        check_help(site, options, controller, tally)
    if controller.advice and needs_second_line(options, controller.advice):
        tally.differ("Try: lines that need a second, for a hidden --mincpus", options)
        return

    explained = cluster.explain(options, live=True)
    if not explained:
        if controller.job:
            tally.fault("explain cannot read what Slurm accepts", options)
        else:
            tally.differ("explain finds a fault in the options, and Slurm refuses them too", options)
        return
    refusals = [row for row in explained["findings"] if row["level"] == "reject"]
    findings = sorted({f"{row['message']} [{row['rule']}]" for row in refusals})
    advice = next((shlex.split(row["try"]) for row in refusals if row["try"]), [])
    if (findings, advice) != (controller.findings, controller.advice):
        tally.fault("explain differs", options, findings, advice, controller.text)

    check_client(site, options, controller, tally)
    if controller.advice:
        check_advice(options, controller.advice, tally)
    elif controller.job and explained["changes"]:
        check_rewrite(options, explained["changes"], tally)


prepare = cluster.use_policy


def check(site, generator, count, tally):
    for _ in range(count):
        examine(site, generator.request(), tally)
