"""A site's policy with tight limits on a job's size, and requests that crowd around those limits."""

import re

import cluster
import generate

LIMITS = ["max_nodes", "max_cpus", "max_gpus", "max_memory_mib"]


def draw_limits(node, dice):
    """Each is what a job gets on a few such nodes, or a little more or less."""
    def around(amount):
        edge = int(amount * dice.choice([0.5, 1, 1, 1.5, 2, 3]))
        return max(1, edge + dice.choice([-2, -1, 0, 0, 0, 1]))

    limits = {"max_nodes": dice.choice([1, 2, 2, 3, 4]),
              "max_cpus": around(node["cores"] * node["threads_per_core"]),
              "max_gpus": around(node["gpu_count"]),
              "max_memory": f"{around(node['memory_mib'])}M"}
    return {name: limits[name] for name in dice.sample(list(limits), dice.randint(1, len(limits)))}


def tight_policy(site, dice):
    """It keeps each partition's defaults and reserve, and none of the site's rules."""
    settings = {}
    for name, row in site.partitions.items():
        node = site.types[dice.choice(row["nodes"])["type"]]
        settings[name] = {"default_memory_per_core": f"{row['default_memory_per_core_mib']}M",
                          "require_gpu": row["require_gpu"], **draw_limits(node, dice)}
        if row["cores_reserved_per_gpu"]:
            settings[name].update({key: row[key] for key in ["cores_reserved_per_gpu", "reserve_for"]})
    return cluster.hardware_policy(site, settings)


def describe(site, words):
    """The limits of the partitions that a request names."""
    named = re.findall(r"[\w-]+", " ".join(re.findall(r"(?:^-p|Partition=)(\S+)", " ".join(words))))
    return {name: {limit: site.partitions[name][limit] for limit in LIMITS if site.partitions[name][limit]}
            for name in named}


class Generator(generate.Generator):
    def aim(self):
        """Half of the time, amounts are made for one node's part of the limits."""
        super().aim()
        if self.chance(0.5):
            return
        row, nodes = self.site.partitions[self.partition], self.pick([1, 2, 2, 3])

        def part(limit, whole):
            return min(whole, max(1, row[limit] // nodes)) if row[limit] else whole

        self.cpus = part("max_cpus", self.cpus)
        self.type = {**self.type, "gpu_count": part("max_gpus", self.type["gpu_count"]),
                     "memory_mib": part("max_memory_mib", self.type["memory_mib"])}
