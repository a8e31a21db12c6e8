local ascend = dofile("/src/test/bench/ascend.lua")

local function count(text)
    local number = tonumber((text or ""):match("^%d+"))
    return number and number > 0 and number or nil
end

local function minutes(text)
    local days, clock = (text or ""):match("^(%d+)%-(.*)")
    local hours, rest = (clock or text or ""):match("^(%d+):(%d+)")
    return hours and ((days or 0) * 24 + hours) * 60 + rest
end

local function mebibytes(text)
    local units = {G = 1024, T = 1024 * 1024}
    return count(text) and count(text) * (units[text:sub(-1)] or 1)
end

function slurm_cli_pre_submit(options, component)
    local job = {
        account = options["account"],
        time = minutes(options["time"]),
        nodes = count(options["nodes"]),
        tasks = count(options["ntasks"]),
        tasks_per_node = count(options["ntasks-per-node"]),
        cpus_per_task = count(options["cpus-per-task"]),
        gpus = tonumber((options["gpus"] or ""):match("%d+$")) or 0,
        gpus_per_node = ascend.gpus(options["gres"]),
        memory = mebibytes(options["mem"]),
        memory_per_cpu = mebibytes(options["mem-per-cpu"]),
    }
    for name in (options["partition"] or "batch"):gmatch("[^,]+") do
        local problem = ascend.problem(name, job)
        if problem then
            slurm.log_error("%s", problem)
            return slurm.ERROR
        end
    end
    return slurm.SUCCESS
end

function slurm_cli_setup_defaults(options, early)
    return slurm.SUCCESS
end

function slurm_cli_post_submit(component, job_id, step_id)
    return slurm.SUCCESS
end
