"""Draws a small cluster's slurm.conf, and requests for it, from a seed.

Usage: settings.py SEED COUNT FOLDER
Writes slurm.conf, gres.conf and COUNT lines of requests to FOLDER. If the cluster has accounting,
it also writes the lines for sacctmgr."""

import random
import shlex
import sys
from pathlib import Path

import generate

UNITS = ["CR_Core_Memory"] * 5 + ["CR_CPU_Memory"] * 2 + ["CR_Core", "CR_CPU", "CR_Socket_Memory"]
TIMES = {10: "10", 60: "1:00:00", 240: "4:00:00", 2880: "2-0", 10080: "7-0"}
QOS = {"short": "MaxWall=30", "wide": "Flags=PartitionMaxNodes",
       "long": "MaxWall=14-0 Flags=PartitionTimeLimit", "capped": "MaxWall=2:00:00"}


class Cluster:
    """Has the tables that a Generator reads from a site, and the lines that tell Slurm of them."""

    def __init__(self, dice):
        self.dice, self.pick = dice, dice.choice
        self.types, self.partitions, self.gres, self.sacctmgr = {}, {}, [], []
        self.is_linear = self.chance(0.1)
        self.has_accounting = self.chance(0.3)
        self.conf = self.cluster_settings()
        # slurmctld does not start if specialised cores leave such a job no whole socket.
        self.allocates_sockets = any("CR_Socket" in line for line in self.conf)
        for name in ["ash", "elm", "oak", "yew"][:self.pick([1, 2, 3, 4])]:
            self.add_node_type(name)
        for name in ["main", "side", "spare"][:self.pick([2, 3])]:
            self.add_partition(name)
        if self.has_accounting:
            self.add_qos()

    def chance(self, probability):
        return self.dice.random() < probability

    def maybe(self, probability, *choices):
        """A list of one of the choices, or of none."""
        return [self.pick(choices)] if self.chance(probability) else []

    def memory_settings(self, probability):
        """A default and a limit, of one unit, and the default no greater."""
        unit, least = self.pick([("CPU", 500), ("CPU", 1000), ("CPU", 2500), ("Node", 12000)])
        return (self.maybe(probability, f"DefMemPer{unit}={least}") +
                self.maybe(probability / 2, *(f"MaxMemPer{unit}={least * n}" for n in (1, 2, 4))))

    def gpu_defaults(self, probability):
        if self.is_linear:
            return []
        return (self.maybe(probability, "DefMemPerGPU=3000", "DefMemPerGPU=11000") +
                self.maybe(probability, "DefCpuPerGPU=1", "DefCpuPerGPU=3"))

    def cluster_settings(self):
        if self.is_linear:
            select = ["SelectType=select/linear", "SelectTypeParameters=CR_Memory"]
        else:
            unit = self.pick(UNITS)
            parameters = [unit, *self.maybe(0.2 * ("CPU" not in unit), "CR_ONE_TASK_PER_CORE"),
                          *self.maybe(0.1, "CR_Pack_Nodes")]
            select = ["SelectTypeParameters=" + ",".join(parameters)]
        gres_types = "GresTypes=gpu,nic" if self.is_linear else "GresTypes=gpu,shard,nic"
        return [gres_types, *select, *self.memory_settings(0.4),
                *self.gpu_defaults(0.1),
                *self.maybe(0.5, "EnforcePartLimits=ALL", "EnforcePartLimits=ANY")]

    def draw_gres(self, name, hosts):
        """Writes gres.conf's lines and the type's GPUs, and returns the node's Gres= list."""
        gpus = self.pick([[], [], [(None, 2)], [("t4", 1)], [("l40", 4)], [("l40", 2), ("1g.6gb", 3)]])
        listed, first = [], 0
        for kind, count in gpus:
            listed.append(":".join(filter(None, ["gpu", kind, str(count)])))
            self.gres.append(f"NodeName={hosts} Name=gpu {f'Type={kind} ' if kind else ''}"
                             f"File=/dev/gpu[{first}-{first + count - 1}]")
            first += count
        shares_gpus = len(gpus) == 1 and not self.is_linear
        for other, count in self.maybe(0.3 * shares_gpus, ("shard", 8)) + self.maybe(0.15, ("nic", 2)):
            listed.append(f"{other}:{count}")
            self.gres.append(f"NodeName={hosts} Name={other} Count={count}")
        self.types[name] = {"gpus": [{"type": kind} for kind, _ in gpus], "gpu_count": first}
        return ",".join(listed)

    def add_node_type(self, name):
        count, sockets = self.pick([1, 2, 3, 6]), self.pick([1, 2, 2, 4])
        cores, threads = sockets * self.pick([4, 6, 10, 16]), self.pick([1, 2])
        memory = self.pick([16000, 48000, 190000])
        features = [name, *self.maybe(0.7, "ib", "eth")]
        hosts = f"{name}-[1-{count}]"
        gres = self.draw_gres(name, hosts)
        self.types[name].update(name=name, count=count, cores=cores, threads_per_core=threads,
                                memory_mib=memory, tmp_mib=9000, features=features)
        self.conf.append(" ".join([
            f"NodeName={hosts} Sockets={sockets} CoresPerSocket={cores // sockets}",
            f"ThreadsPerCore={threads} RealMemory={memory} TmpDisk=9000",
            f"Features={','.join(features)}", *[f"Gres={gres}"] * bool(gres),
            *self.maybe(0.2, f"CPUs={cores}"), *self.maybe(0.15, "MemSpecLimit=1000"),
            *self.maybe(0.1 * (not self.allocates_sockets), "CoreSpecCount=1", "CoreSpecCount=2"),
            *self.maybe(0.4, "Weight=5", "Weight=50")]))

    def add_partition(self, name):
        types = self.dice.sample(list(self.types), self.dice.randint(1, len(self.types)))
        counts = {kind: self.pick([self.types[kind]["count"]] * 3 + [1]) for kind in types}
        default_time, max_time = sorted(self.dice.choices(list(TIMES), k=2))
        is_default = not self.partitions
        self.partitions[name] = {"nodes": [{"type": kind, "count": counts[kind]} for kind in types]}
        self.conf.append(" ".join([
            f"PartitionName={name} Nodes={','.join(f'{kind}-[1-{counts[kind]}]' for kind in types)}",
            *["Default=YES"] * is_default, *self.memory_settings(0.6), *self.gpu_defaults(0.3),
            *self.maybe(0.5, f"DefaultTime={TIMES[default_time]}"),
            *self.maybe(0.7, f"MaxTime={TIMES[max_time]}"),
            *self.maybe(0.25, "MaxNodes=1", "MaxNodes=2", "MaxNodes=4", "MinNodes=2"),
            *self.maybe(0.3, *(f"OverSubscribe={way}" for way in ["EXCLUSIVE"] * 2 + ["YES", "FORCE:2"])),
            *self.maybe(0.15, "MaxCPUsPerNode=4", "MaxCPUsPerNode=14"),
            *self.maybe(0.3, "PriorityTier=2", "PriorityTier=3"),
            *self.maybe(0.2 * (not is_default), "State=DRAIN Alternate=main", "State=DOWN",
                        "Hidden=YES", "AllowGroups=physics", "AllowGroups=staff"),
            *self.maybe(0.2 * self.has_accounting, "AllowQos=normal,long", "DenyQos=short",
                        "AllowAccounts=physics")]))

    def add_qos(self):
        self.sacctmgr = [f"add qos {name} {limits}" for name, limits in QOS.items()]
        self.sacctmgr.append(f"modify user alice set qos=normal,{','.join(QOS)}")
        self.sacctmgr += self.maybe(0.5, "modify user alice set MaxWall=3:00:00",
                                    "modify user alice set DefaultQOS=capped")

    def request(self, generator):
        options = generator.request()
        if self.chance(0.6):
            # Slurm's defaults matter most to a job that says little.
            options[1:] = [word for word in options[1:] if self.chance(0.5)]
        if generator.partition == "main" and self.chance(0.5):
            del options[0]
        hosts = generator.hosts(1)
        return shlex.join([
            "-Jdrawn", *options,
            *self.maybe(0.5 * self.has_accounting, *(f"-q{name}" for name in QOS)),
            *self.maybe(0.2, "--gres=shard:3", "--gres=nic:1", f"--exclude={hosts}", "--prefer=ib",
                        "--deadline=now+10850", "--time-min=5", "--core-spec=1", "--spread-job")])


def main(seed, count, folder):
    dice = random.Random(seed)
    cluster = Cluster(dice)
    generator = generate.Generator(cluster, dice)
    files = {"slurm.conf": cluster.conf, "gres.conf": cluster.gres, "sacctmgr": cluster.sacctmgr,
             "requests": [cluster.request(generator) for _ in range(int(count))]}
    for name, lines in files.items():
        Path(folder, name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
