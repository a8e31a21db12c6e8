/* Where one Slurm release treats a request otherwise than the rest. This is the only file of the
 * library that names releases. plugins/common/quirks.c sets the flags, and each workaround applies
 * only where its flag is set. Each example is on idle nodes of 120 cores, unless it says otherwise.
 */
#ifndef SPOLICY_JOB_QUIRKS_H
#define SPOLICY_JOB_QUIRKS_H

#include <stdbool.h>

/* All zeros is a scheduler that does just as its manual says. */
struct scheduler_quirks {
    /* Each node gets CPUs for all of --ntasks-per-node, however few tasks land on it.
     * `-n119 --ntasks-per-node=118` takes 118 and 118 CPUs, but in 24.11 and 25.05. */
    bool fills_tasks_per_node;

    /* The CPUs of all nodes are added up, and those too few for a task go to the job anyway.
     * `-N2 -n18 -c13 --mem=1G` takes all 120 CPUs of its first node in 22.05, where 9 tasks need
     * 117. */
    bool pools_leftover_cpus;

    /* On a node that has yet to boot, --gpus-per-socket is counted for each core, and the job gets
     * no GPU if that is too many. `--sockets-per-node=1 --gpus-per-socket=1 -n8` shows it before
     * 24.05. */
    bool loses_socket_gpus;

    /* --mincpus or a new MinCPUsNode is taken for as many tasks as it holds, and a node that lacks
     * the GPUs for so many gives none. `-n3 --gpus-per-task=1 -c2 --mincpus=64` shows it before
     * 24.11. */
    bool loses_task_gpus;

    /* With memory per CPU, a node's CPUs are rounded down to whole tasks, and with GPUs whole cores
     * are then taken off that count, which can leave a task one thread short. On two threads a
     * core, 22.05 can refuse `-N1 --ntasks-per-node=2 -c3 --gpus-per-node=1 --mem-per-cpu=4G`. */
    bool loses_a_thread;

    /* An overcommitted job with --cpus-per-task is queued for ever unless its nodes have CPUs for
     * each task, which it is then given. `-N1 -n4 -c2 --overcommit` never starts from 24.11 on. */
    bool strands_overcommitted_tasks;

    /* With --cpus-per-gpu, a node gets CPUs for as many of the job's GPUs as it could have held.
     * On nodes of 2 GPUs, `--gpus=3 --cpus-per-gpu=6` takes 12 and 12 CPUs from 24.11 on. */
    bool pads_cpus_per_gpu;

    /* With fewer tasks than --ntasks-per-gpu, a job gets no GPU, and yet CPUs for one GPU's tasks.
     * `-N1 -n1 --ntasks-per-gpu=42` takes 42 CPUs from 23.02 to 24.11. */
    bool counts_tasks_of_missing_gpu;

    /* With --ntasks-per-gpu, the GPUs must divide evenly among a fixed count of nodes.
     * `-N2 --gpus=3 --ntasks-per-gpu=2` is refused from 24.05 on. */
    bool needs_even_gpus;

    /* Beside --cpus-per-gpu, a job starts although its tasks do not fit --ntasks-per-node.
     * `-N1 -n8 --ntasks-per-node=4 --gpus=1 --cpus-per-gpu=8` starts, but in 24.11 and 25.05. */
    bool exceeds_tasks_per_node;

    /* sbatch ignores --hint beside --sockets-per-node or --cores-per-socket, from 25.11. */
    bool hint_yields_to_sockets;

    /* `--mail-type=BEGIN --mail-type=END` means both up to 24.11, and later only the last. */
    bool mail_types_add_up;

    /* sbatch refuses `--exclusive --oversubscribe` from 23.02. Before that, the last one holds. */
    bool refuses_two_sharings;

    /* sbatch refuses `--gpus-per-node=1 --gres=gpu:2` from 26.05. Before that, --gres holds. */
    bool refuses_gpus_twice;

    /* With --distribution=arbitrary, sbatch sends the hosts in the order typed and with their
     * repeats, and refuses --nodes, from 23.11 on. */
    bool sends_arbitrary_hosts;

    /* Before 23.11, `--tres-per-task=cpu=2` asks for nothing. It has to be `cpu:2`. */
    bool ignores_tres_with_equals;

    /* An update's GRES are merged into the job's old ones, while only the new ones are shown. After
     * `--gres=gpu:4` and `scontrol update Gres=nic:1`, the job still gets 4 GPUs in 22.05. */
    bool update_merges_gres;

    /* A job gets every node of its ReqNodeList, however few it asked for. After `-n1` and an update
     * that names three nodes, it gets all three in 22.05, and later one of them. */
    bool takes_all_listed_nodes;
};

#endif
