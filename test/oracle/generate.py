"""Random requests and updates, with amounts that crowd around the edges of the site's nodes."""

TIMES = ["10", "1:00:00", "61", "4:00:00", "2-0", "7-0", "8-0"]


class Generator:
    def __init__(self, site, random):
        self.site, self.random = site, random
        self.pick = random.choice
        self.aim()

    def aim(self):
        """Chooses the partition and the node type that the next amounts are made for."""
        self.partition = self.pick(list(self.site.partitions))
        shares = self.site.partitions[self.partition]["nodes"]
        self.types = [self.site.types[share["type"]] for share in shares]
        share = self.pick(shares)
        self.type = self.site.types[share["type"]]
        self.count = share["count"] or 20
        self.cpus = self.type["cores"] * self.pick([1, *[self.type["threads_per_core"]] * 2])

    def chance(self, probability):
        return self.random.random() < probability

    def near(self, edge):
        edge = max(edge, 1)
        return max(1, self.pick([1, 2, edge // 4, edge // 2, edge // 2 + 1, edge - 4, edge - 2,
                                 edge - 1, edge, edge, edge + 1, self.random.randint(1, edge)]))

    def node_count(self):
        return self.near(self.count) if self.chance(0.1) else self.pick([1, 1, 1, 2, 2, 2, 3, 4, 5])

    def partitions(self):
        more = self.random.sample(list(self.site.partitions), self.pick([0, 0, 0, 0, 0, 1, 2]))
        return ",".join(dict.fromkeys([self.partition, *more]))

    def gpus(self, nodes=1):
        kinds = [gpus["type"] for row in self.types for gpus in row["gpus"] if gpus["type"]]
        kind = self.pick(kinds) + ":" if kinds and self.chance(0.25) else ""
        return f"{kind}{self.near(self.type['gpu_count'] * nodes)}"

    def hosts(self, count):
        return f"{self.type['name']}-[1-{min(count, self.count)}]"

    def constraint(self):
        rows = self.types if self.chance(0.9) else self.site.types.values()
        features = [feature for row in rows for feature in row["features"] or []]
        form = self.pick(["{0}", "{0}", "{0}&{1}", "{0}|{1}", "{0}|{1}&{2}", "{0}&{1}|{2}",
                          "{0}&({1}|{2})", "({0}&{1})|{2}", "{0}|({1}&{2})", "[{0}|{1}]",
                          "{2}&[{0}|{1}]", "[({0}&{1})|{2}]", "{0}*{3}", "[{0}*{3}&{1}*{4}]",
                          "[({0}|{1})*{3}&{2}*{4}]", "{0}*{3}&{1}", "{0},{1}"])
        return features and form.format(*self.random.choices(features, k=3),
                                        *self.random.choices([1, 1, 2, 3], k=2))

    def gpu_options(self, nodes, has_tasks):
        per_node = self.pick(["--gres=gpu:", "--gpus-per-node="]) + self.gpus()
        per_job = f"--gpus={self.gpus(nodes)}"
        per_gpu = f"--ntasks-per-gpu={self.pick([1, 2, 4, self.near(self.cpus // 2)])}"
        per_task = f"--gpus-per-task={self.pick([1, 1, 2])}"
        return self.pick([
            [per_node], [per_node], [per_node], [per_job], [per_job], [per_job], [per_job, per_node],
            [per_task] if has_tasks else [per_task, per_job], [per_job, per_gpu],
            [per_node, per_gpu], [per_gpu],
            [f"--gpus-per-socket={self.pick([1, 1, 2])}", f"--sockets-per-node={self.pick([1, 2])}"]])

    def request(self):
        self.aim()
        pick, near, chance = self.pick, self.near, self.chance
        nodes = self.node_count()
        per_task = pick([1, 1, 1, 1, 1, 2, 3, 4, 7, near(self.cpus)])
        per_node = near(self.cpus // per_task)
        tasks = pick([per_node * nodes, near(self.cpus // per_task * nodes), nodes, 2 * nodes])
        memory = self.type["memory_mib"]
        gpus = max(self.type["gpu_count"], 1)
        options = [f"-p{self.partitions()}"]

        def maybe(probability, *choices):
            if chance(probability):
                options.append(pick(choices))
                return True
            return False

        maybe(0.6, f"-N{nodes}", f"-N{nodes}", f"-N{pick([1, nodes])}-{nodes + pick([1, 2, 20])}")
        has_tasks = maybe(0.6, f"-n{tasks}")
        maybe(0.25, f"--ntasks-per-node={per_node}")
        has_gpus = chance(0.5 if self.type["gpu_count"] else 0.02)
        if has_gpus:
            options += self.gpu_options(nodes, has_tasks)
        if not maybe(0.25 * has_gpus, f"--cpus-per-gpu={near(self.cpus // gpus)}") and per_task > 1:
            options.append(f"-c{per_task}")
        if not maybe(0.2 * has_gpus, f"--mem-per-gpu={near(memory // gpus)}M"):
            maybe(0.4, f"--mem={near(memory)}M", f"--mem={pick([0, 1024, near(memory)])}",
                  f"--mem-per-cpu={near(memory // self.cpus)}M",
                  f"--mem-per-cpu={near(memory // (per_node * per_task))}M")
        maybe(0.1, "--exclusive", "--exclusive", "--exclusive=user", "--oversubscribe")
        maybe(0.05, "--overcommit")
        maybe(0.06, f"--mincpus={near(self.cpus)}")
        maybe(0.1 * self.type["threads_per_core"], "--threads-per-core=1", "--threads-per-core=2",
              "--hint=nomultithread", "--hint=multithread", "--hint=compute_bound",
              "--hint=memory_bound", "--ntasks-per-core=1", "--ntasks-per-core=2")
        maybe(0.04, f"--ntasks-per-socket={near(per_node)}",
              f"--cores-per-socket={near(self.type['cores'] // 2)}")
        maybe(0.03, f"--tmp={near(self.type['tmp_mib'] or 1024)}M")
        maybe(0.03, f"-w{self.hosts(nodes)}")
        maybe(0.2, f"-t{pick(TIMES)}")
        constraint = self.constraint()
        maybe(0.3 * bool(constraint), f"-C{constraint}")
        return options

    def update(self, gres_prefix):
        """Fields for "scontrol update", sized for the last request."""
        pick, near, nodes = self.pick, self.near, self.node_count()
        memory = self.type["memory_mib"]
        return self.random.sample([
            f"NumNodes={nodes}", f"NumNodes={nodes}-{nodes + pick([0, 2, 20])}",
            f"NumTasks={near(self.cpus * nodes)}", f"NumCPUs={near(self.cpus * nodes)}",
            f"CPUsPerTask={pick([1, 2, 4, near(self.cpus)])}",
            f"TasksPerNode={pick([0, near(self.cpus), near(self.cpus)])}",
            f"MinCPUsNode={near(self.cpus)}", f"MinMemoryNode={pick([0, near(memory)])}",
            f"MinMemoryCPU={near(memory // self.cpus)}", f"Gres=gpu:{pick([0, self.gpus()])}",
            f"TresPerJob={gres_prefix}gpu:{pick([0, self.gpus(nodes)])}",
            f"Partition={pick(list(self.site.partitions))}", f"Partition={self.partitions()}",
            f"OverSubscribe={pick(['YES', 'NO'])}", f"ReqNodeList={self.hosts(nodes)}",
            f"TimeLimit={pick(TIMES)}", f"Features={pick(['', self.constraint() or ''])}",
        ], pick([1, 1, 1, 2]))

    def filler(self):
        """A job that takes part of many nodes."""
        self.aim()
        options = [f"-p{self.partition}", f"-w{self.hosts(self.pick([4, self.count]))}", "--mem=1G",
                   f"--ntasks-per-node={self.random.randint(1, self.type['cores'] * 3 // 4)}"]
        return options + ["--gres=gpu:1"] * (self.type["gpu_count"] > 0 and self.chance(0.5))
