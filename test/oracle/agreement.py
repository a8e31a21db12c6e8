"""Try: lines cure, rewrites are final, and the command, the client and the controller agree."""

import os

import cluster
from cluster import JUDGED, LATER

FLAGS = {"tasks": "ntasks", "tasks_per_node": "ntasks-per-node", "min_cpus_per_node": "mincpus",
         "memory_per_cpu": "mem-per-cpu", "gpus_per_node": "gpus-per-node"}


def client_configuration():
    """A slurm.conf, beside the policy, that turns the cli_filter on."""
    folder = os.environ["SANDBOX_ETC"]
    with open(f"{folder}/client.conf", "w", encoding="utf-8") as file:
        file.write(f"Include {folder}/slurm.conf\nCliFilterPlugins=policy\n")
    return file.name


def as_options(options, changes):
    """The options that ask outright for what the policy made of a request."""
    changes = dict(changes)
    given = [word[2:].split("-") for word in options if word.startswith("-N")] or [[1]]
    words = ["--use-min-nodes"] * bool(changes.pop("use_min_nodes", None))
    if changes.keys() & {"min_nodes", "max_nodes"}:
        low = changes.pop("min_nodes", given[0][0])
        if not any(word.startswith(("-N", "-n", "-w", "--ntasks-per-", "--gpus-per-task"))
                   for word in options):
            words.append(f"--ntasks={low}")  # or sbatch counts a task for each thread
        words.append(f"--nodes={low}-{changes.pop('max_nodes', given[0][-1])}")
    return words + [f"--{FLAGS.get(name, name)}={value}" for name, value in changes.items()]


def check_advice(options, advice, tally):
    cured = cluster.submit(JUDGED, [LATER, *options, *advice])
    if cured.job:
        tally.count("Try: lines accepted")
    elif cured.findings or not cured.reached_controller:
        tally.fault("the Try: line is refused", options, advice, cured.text)
    else:
        tally.count("Try: lines that pass the policy, but not Slurm", options, advice)


def check_rewrite(options, changes, tally):
    again = cluster.explain(options + as_options(options, changes))
    tally.count("rewritten jobs judged again")
    if not again or again["verdict"] != "accept" or again["changes"]:
        tally.fault("a rewritten job is not left alone", options, changes,
                    again and (again["changes"], again["findings"]))


def check_request(options, client_conf, tally):
    controller = cluster.submit(JUDGED, [LATER, *options])
    if not controller.reached_controller:
        tally.count("sbatch itself refuses")
        return
    tally.count("refused by the policy" if controller.findings else "passed by the policy")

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
