"""With only the hardware in the policy, nothing is refused that bare Slurm would run."""

import itertools

import cluster
from cluster import BARE, JUDGED, LATER

SUSPECTS = ["--threads-per-core", "--cpus-per-gpu", "-C", "-w", "--mincpus", "--overcommit",
            "--ntasks-per-socket", "--gpus-per-socket", "--ntasks-per-gpu", "--ntasks-per-core",
            "--exclusive", "--mem", "--ntasks-per-node", "--sockets-per-node", "--cores-per-socket",
            "--hint"]


def culprit(options, kept=()):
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


def runs_bare(options):
    return cluster.could_start(BARE, options) and cluster.allocate_alone(BARE, options)


def check_refusal(options, ours, tally):
    if not cluster.submit(BARE, [LATER, *options]).job:
        tally.count("both refuse")
    elif not (bare := runs_bare(options)):
        tally.count("refused; bare Slurm queues it and cannot start it", options, *ours.findings)
    elif bare.tasks_with_room < bare.tasks and "--overcommit" not in options:
        tally.count("refused; bare Slurm starts it with too few CPUs for its tasks", options, bare)
    else:
        tally.fault("refused, but bare Slurm runs it", options, *ours.findings)


def check(site, generator, count, tally):
    cluster.use_policy(site.hardware_policy())
    for index in range(count):
        options = generator.request()
        ours = cluster.submit(JUDGED, [LATER, *options])
        if ours.findings:
            check_refusal(options, ours, tally)
        elif ours.job:
            tally.count("both accept")
        elif not ours.reached_controller:
            tally.count("sbatch itself refuses")
        elif cluster.submit(BARE, [LATER, *options]).job and runs_bare(options):
            tally.fault("passed on in a form that Slurm refuses", options, ours.last_line)
        else:
            tally.count(f"accepted; Slurm refuses for {culprit(options) or 'other options'}", options)
        if index % 100 == 99:
            cluster.cancel_all()
    cluster.cancel_all()
