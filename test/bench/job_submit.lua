local ascend = dofile("/src/test/bench/ascend.lua")

local function given(value, unset)
    return value ~= unset and value or nil
end

local function refuse(message)
    slurm.log_user("%s", message)
    return slurm.ERROR
end

function slurm_job_submit(desc, partitions, uid)
    local job = {
        account = desc.account or desc.default_account,
        time = given(desc.time_limit, slurm.NO_VAL),
        nodes = given(desc.min_nodes, slurm.NO_VAL),
        tasks = given(desc.num_tasks, slurm.NO_VAL),
        tasks_per_node = given(desc.ntasks_per_node, slurm.NO_VAL16),
        cpus_per_task = given(desc.cpus_per_task, slurm.NO_VAL16),
        gpus = ascend.gpus(desc.tres_per_job),
        gpus_per_node = ascend.gpus(desc.tres_per_node),
        memory = desc.min_mem_per_node,
        memory_per_cpu = desc.min_mem_per_cpu,
    }
    local first
    for name in (desc.partition or "batch"):gmatch("[^,]+") do
        local problem = ascend.problem(name, job)
        if problem then
            return refuse(problem)
        end
        first = first or ascend.partitions[name]
    end

    local module = ascend.unversioned_module(desc.script or "")
    if module then
        return refuse("module load " .. module .. " needs a version.")
    end
    if not job.time then
        desc.time_limit = 60
    end
    if first and not job.memory and not job.memory_per_cpu and not desc.mem_per_tres then
        desc.min_mem_per_cpu = first.node.memory_per_core
    end
    return slurm.SUCCESS
end

function slurm_job_modify(desc, record, partitions, uid)
    return slurm.SUCCESS
end
