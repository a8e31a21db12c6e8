"""Counts what a run has seen. Wherever spolicy and Slurm differ, it is a fault or has a ceiling."""

import collections
import math
import shlex
from dataclasses import dataclass

FAULT = "FAULT "


@dataclass
class Ceiling:
    percent: float
    of: str  # the count of which it is a share
    reason: str

    def most(self, total):
        """A sample may lie three standard deviations above the share."""
        expected = total * self.percent / 100
        return math.ceil(expected + 3 * math.sqrt(expected))


CEILINGS = {
    "sbatch itself refuses": Ceiling(
        15, "verdicts", "Options are drawn freely. Many more would mean that little is tested."),
    "refused; bare Slurm queues it and cannot start it": Ceiling(
        5, "verdicts", "The refusal is right, and saves the user a wait without end."),
    "refused; bare Slurm starts it with too few CPUs": Ceiling(
        0.05, "verdicts", "A job that fits no node cannot be held to the other checks."),
    "accepted; Slurm refuses": Ceiling(
        5, "verdicts", "Where spolicy is unsure it accepts, and Slurm refuses in its own words."),

    "passed by the policy; Slurm refuses it, as it would without narrowing": Ceiling(
        15, "passed by the policy", "As with verdicts; here the jobs that could never start count too."),
    "refused by Slurm when held to the limit of nodes": Ceiling(
        0.5, "passed by the policy", "Slurm wants more nodes than the limit, and spolicy does not see it."),
    "refused by Slurm once narrowed; its twin breaks the policy": Ceiling(
        0.5, "passed by the policy", "The nodes within the limits lack something that spolicy does not see."),
    "never started, nor did its twin in bare Slurm": Ceiling(
        1.5, "queued", "Slurm's test at submission is kinder than its scheduler."),
    "never started after an update, nor did its twin in bare Slurm": Ceiling(
        5, "queued", "Slurm does not test an update."),
    "never started after an update to a narrowed job, though its twin did": Ceiling(
        0.5, "queued", "An update cannot take back what narrowing gave, and Slurm does not test it."),
    "never started: it would break the policy on the nodes that it names": Ceiling(
        0.5, "queued", "Under hardware: policy, spolicy knows no node by name."),
    "never started: its twin does, on fewer CPUs than MinCPUsNode": Ceiling(
        0.2, "queued", "The twin does not get what it asked for."),
    "refused for a limit that its twin in bare Slurm keeps": Ceiling(
        5, "refused for a limit", "Other nodes would break it, or the twin gets less than it asks for."),
    "would pass a limit just below its allocation": Ceiling(
        0.25, "tried against limits just below",
        "Counting each thread that may be added would refuse good jobs."),
    "updates refused by the policy": Ceiling(
        55, "updates", "They are drawn near the limits. Many more would mean needless refusals."),
    "updates refused by Slurm": Ceiling(
        50, "updates", "Some are drawn to fail. Many more would mean that spolicy spoils them."),
    "never started, by a way round": Ceiling(
        15, "queued", "Slurm does not test an update, and a reservation has few nodes."),

    "refusals that an option could cure, with no Try: line": Ceiling(
        5, "refusals that an option could cure", "No line is given that Slurm might refuse."),
    "Try: lines on requests that Slurm refuses with or without them": Ceiling(
        4, "Try: lines", "The request has a second fault, which spolicy leaves to Slurm."),
    "Try: lines that need a second, for a hidden --mincpus": Ceiling(
        0.5, "Try: lines", "sbatch sends only the larger of --cpus-per-task and --mincpus."),
    "the cli_filter's refusal leaves out default memory or the reserve": Ceiling(
        10, "refused by the policy", "It cannot see DefMemPerGPU, or whether Slurm holds the reserve."),
    "explain finds a fault in the options, and Slurm refuses them too": Ceiling(
        3, "verdicts", "explain makes sbatch's tests of the options, and some of the controller's."),
    "rewritten jobs that sbatch's options cannot express": Ceiling(
        2, "rewritten jobs", "sbatch lowers a count of nodes to --ntasks or --gpus."),
}


def show(what, words, details):
    print(f"# {what}: {shlex.join(words)}",
          *(str(detail).strip().replace("\n", " / ") for detail in details),
          sep="\n#     ", flush=True)


class Tally:
    """Of one round of one check."""

    def __init__(self, verbose=False):
        self.verbose = verbose
        self.counts = collections.Counter()
        self.faults = []

    def count(self, what, times=1):
        """For a sample's size, or an outcome on which spolicy and Slurm agree."""
        assert what not in CEILINGS, what
        self.counts[what] += times

    def differ(self, what, words, *details):
        assert what in CEILINGS, what
        self.counts[what] += 1
        if self.verbose:
            show(what, words, details)

    def fault(self, what, words, *details):
        self.counts[FAULT + what] += 1
        self.faults.append((what, words, details))


def failures(totals):
    """A sentence for each fault and each broken ceiling. `totals` is by check, and then by outcome."""
    for check, counts in sorted(totals.items()):
        for what, count in sorted(counts.items()):
            ceiling = CEILINGS.get(what)
            if what.startswith(FAULT):
                yield f"{check}: {count} of {what}"
            elif ceiling and count > ceiling.most(counts[ceiling.of]):
                yield (f"{check}: {count} of \"{what}\" in {counts[ceiling.of]} {ceiling.of} is over "
                       f"the ceiling of {ceiling.percent}%. {ceiling.reason}")
