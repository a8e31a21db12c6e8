"""Try: lines cure, rewrites are final, and the command, the client and the controller agree."""

import os
import re


import cluster
from cluster import BARE, JUDGED, LATER
from verdicts import culprit, runs_bare

FLAGS = {"tasks": "ntasks", "tasks_per_node": "ntasks-per-node", "min_cpus_per_node": "mincpus",
         "memory_per_cpu": "mem-per-cpu", "memory_per_node": "mem", "gpus_per_node": "gpus-per-node"}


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
        tally.count(f"Try: lines on requests that Slurm refuses either way, for {own}", options,
                    advice)
    else:
        tally.fault("Slurm refuses the Try: line for no cause found", options, advice, cured.text)


def check_rewrite(options, changes, tally):
    restated = restate(options, changes)
    if not restated:
        tally.count("rewritten jobs that sbatch's options cannot express", options, changes)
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


def check_request(options, client_conf, tally):
    controller = cluster.submit(JUDGED, [LATER, *options])
    if not controller.reached_controller:
        tally.count("sbatch itself refuses")
        return
    tally.count("refused by the policy" if controller.findings else "passed by the policy")

    if controller.advice and needs_second_line(options, controller.advice):
        tally.count("Try: lines that need a second, for a hidden --mincpus", options)
        return

    explained = cluster.explain(options)
    if not explained:
        if controller.job:
            tally.fault("explain cannot read what Slurm accepts", options)
        return
    refusals = [row for row in explained["findings"] if row["level"] == "reject"]
    findings = sorted({f"{row['message']} [{row['rule']}]" for row in refusals})
    advice = next((row["try"].split() for row in refusals if row["try"]), [])
    if (findings, advice) != (controller.findings, controller.advice):
        tally.fault("explain differs", options, findings, advice, controller.text)

    client = cluster.submit(JUDGED, [LATER, *options], SLURM_CONF=client_conf)
    tally.count("refused by the cli_filter", times=not client.reached_controller)
    if (bool(client.job), client.findings, client.advice) != (
            bool(controller.job), controller.findings, controller.advice):
        tally.fault("the cli_filter differs", options, client.text, controller.text)

    if controller.advice:
        check_advice(options, controller.advice, tally)
    elif controller.findings:
        tally.count("refusals with no Try: line", options, *controller.findings)
    elif controller.job and explained["changes"]:
        check_rewrite(options, explained["changes"], tally)


def check(_site, generator, count, tally):
    cluster.use_policy()
    client_conf = client_configuration()
    for index in range(count):
        check_request(generator.request(), client_conf, tally)
        if index % 50 == 49:
            cluster.cancel_all()
    cluster.cancel_all()
