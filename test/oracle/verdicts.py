"""With only the hardware in the policy, nothing is refused that bare Slurm would run."""

import cluster
from cluster import BARE, JUDGED, LATER


def runs_bare(options):
    return cluster.could_start(BARE, options) and cluster.allocate_alone(BARE, options)


def lacks_cpus(options, allocation):
    """Whether it has fewer CPUs than were asked for its tasks, or for its GPUs."""
    per_gpu = max([int(word.split("=")[1]) for word in options if word.startswith("--cpus-per-gpu=")],
                  default=0)
    # Whole nodes bring GPUs that the job did not ask for.
    lacks_for_gpus = "--exclusive" not in options and any(
        share.cpus < share.gpus * per_gpu for share in allocation.shares)
    return lacks_for_gpus or allocation.tasks_with_room < allocation.tasks and "--overcommit" not in options


def check_refusal(options, ours, tally):
    if not cluster.submit(BARE, [LATER, *options]).job:
        tally.count("both refuse")
    elif not (bare := runs_bare(options)):
        tally.differ("refused; bare Slurm queues it and cannot start it", options, *ours.findings)
    elif lacks_cpus(options, bare):
        tally.differ("refused; bare Slurm starts it with too few CPUs", options, bare)
    else:
        tally.fault("refused, but bare Slurm runs it", options, *ours.findings, bare)


def examine(_site, options, tally):
    ours = cluster.submit(JUDGED, [LATER, *options])
    if not ours.reached_controller:
        tally.differ("sbatch itself refuses", options, ours.last_line)
        return
    tally.count("verdicts")
    if ours.findings:
        check_refusal(options, ours, tally)
    elif ours.job:
        tally.count("both accept")
    elif cluster.submit(BARE, [LATER, *options]).job and runs_bare(options):
        tally.fault("passed on in a form that Slurm refuses", options, ours.last_line)
    else:
        tally.differ("accepted; Slurm refuses", options, ours.last_line)


def prepare(_policy):
    return cluster.use_policy(cluster.hardware_policy(cluster.own_site()))


def check(site, generator, count, tally):
    while tally.counts["verdicts"] < count and tally.counts["sbatch itself refuses"] < count:
        examine(site, generator.request(), tally)
        if tally.counts["verdicts"] % 100 == 99:
            cluster.cancel_all()
