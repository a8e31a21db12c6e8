-- Ascend's tables as a site would write them, for job_submit.lua and cli_filter.lua to share.
local ascend = {}

local dual = {cores = 120, memory = 483240, gpus = 2, memory_per_core = 4027}
local quad = {cores = 88, memory = 943712, gpus = 4, memory_per_core = 10724}
local WEEK = 7 * 24 * 60

ascend.partitions = {
    ["nextgen"] = {node = dual, max_time = WEEK, max_nodes = 16},
    ["quad"] = {node = quad, max_time = WEEK, max_nodes = 2},
    ["batch"] = {node = quad, max_time = WEEK, max_nodes = 2},
    ["debug-nextgen"] = {node = dual, max_time = 60, max_nodes = 2},
    ["debug-quad"] = {node = quad, max_time = 60, max_nodes = 2},
}

local medicine = {["medicine-demo"] = true}

function ascend.gpus(tres)
    if not tres or not tres:find("gpu", 1, true) then
        return 0
    end
    return tonumber(tres:match("gpu[^,]*[:=](%d+)")) or 1
end

-- Returns why the partition refuses the job, or nil. What the job leaves out is nil.
function ascend.problem(name, job)
    local partition = ascend.partitions[name]
    if not partition then
        return nil
    end
    local node = partition.node
    if medicine[job.account] and node ~= dual then
        return "Project " .. job.account .. " can use only the dual-GPU nodes."
    end
    if job.time and job.time > partition.max_time then
        return string.format("A job in %s can run for %d minutes.", name, partition.max_time)
    end

    local has_gpus = job.gpus > 0 or job.gpus_per_node > 0
    local usable = has_gpus and node.cores or node.cores - node.gpus
    local tasks = job.tasks or (job.nodes or 1) * (job.tasks_per_node or 1)
    local cpus = tasks * (job.cpus_per_task or 1)
    local nodes = job.nodes or math.max(math.ceil(cpus / usable), math.ceil(job.gpus / node.gpus))
    local cpus_per_node = math.ceil(cpus / nodes)
    if nodes > partition.max_nodes then
        return string.format("A job in %s can use %d nodes.", name, partition.max_nodes)
    end
    if math.max(job.gpus_per_node, math.ceil(job.gpus / nodes)) > node.gpus then
        return string.format("A %s node has %d GPUs.", name, node.gpus)
    end
    if cpus_per_node > usable then
        return string.format("This job can use %d of a %s node's cores.", usable, name)
    end
    if (job.memory or (job.memory_per_cpu or 0) * cpus_per_node) > node.memory then
        return string.format("A %s node has %dM of memory.", name, node.memory)
    end
    if cpus > 5632 or math.max(job.gpus, job.gpus_per_node * nodes) > 96 then
        return "One user can have 5632 cores and 96 GPUs in use."
    end
end

function ascend.unversioned_module(script)
    for line in script:gmatch("[^\n]+") do
        local words = line:match("^%s*module%s+load%s+([^#;]*)") or line:match("^%s*ml%s+([^#;]*)")
        if words then
            for word in words:gmatch("%S+") do
                if not word:find("/", 1, true) then
                    return word
                end
            end
        end
    end
end

return ascend
