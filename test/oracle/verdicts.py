"""With only the hardware in the policy, nothing is refused that bare Slurm would run."""

import cluster
from cluster import BARE, JUDGED, LATER

SUSPECTS = ["--threads-per-core", "--cpus-per-gpu", "-C", "-w", "--mincpus", "--overcommit",
            "--ntasks-per-socket", "--gpus-per-socket", "--ntasks-per-gpu", "--ntasks-per-core",
            "--exclusive", "--mem", "--ntasks-per-node"]


def culprit(options):
    """The first of the suspects without which bare Slurm takes the request."""
    for suspect in SUSPECTS:
        rest = [word for word in options if not word.startswith(suspect)]
        if rest != options and cluster.submit(BARE, [LATER, *rest]).job:
            return suspect
    return "other options"


def check_refusal(options, ours, tally):
    if not cluster.submit(BARE, [LATER, *options]).job:
        tally.count("both refuse")
    elif cluster.could_start(BARE, options) and cluster.allocate_alone(BARE, options):
        tally.fault("refused, but bare Slurm runs it", options, *ours.findings)
    else:
        tally.count("refused; bare Slurm queues it and cannot start it", options, *ours.findings)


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
        elif cluster.submit(BARE, [LATER, *options]).job and cluster.could_start(BARE, options):
            tally.fault("passed on in a form that Slurm refuses", options, ours.last_line)
        else:
            tally.count(f"accepted; Slurm refuses for {culprit(options)}", options)
        if index % 100 == 99:
            cluster.cancel_all()
    cluster.cancel_all()
