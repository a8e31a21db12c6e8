# Modelled on the public job_submit.lua of EDF's clusters. It is not EDF's own policy.
# The script reads its nodes, QOS, wckeys and users from files, so all of those are made up.
version: 1
cluster: edf
default_partition: cn

node_types:
  compute:  {cores: 32}
  analysis: {cores: 32, gpus: "tesla_t4:2", gres: {nic: 2}}

partition_defaults:
  default_time: 1h

partitions:
  cn: {nodes: [compute]}
  bm: {nodes: [compute]}
  an: {nodes: [analysis], require_gpu: true}

sets:
  wckeys: {file: wckeys.txt}
  need_no_wckey: [bob]

tables:
  # A QOS is called PARTITION_SOMETHING. An empty cell sets no limit.
  qos_limits: {file: qos.csv}

define:
  qos_has_prefix: qos matches "([^_]+)_.*"  # match[1] is then its partition
  account_allowed: not exists(row.accounts) or account in row.accounts

rules:
  - name: updates-pass
    description: Without this rule, scontrol update is held to the rules below.
    when: update
    waive: [require-gpu]
    stop: true

  - name: wckey-lower-case
    when: given(wckey)
    set:
      wckey: ${lower(wckey)}

  - name: wckey
    when: if(given(wckey), wckey not in wckeys, user not in need_no_wckey)
    reject: Name a known project with --wckey. You gave ${wckey}.
    code: wckey

  - name: job-name
    when: len(job_name) > 40 or job_name matches "(?s).*[^A-Za-z0-9_:.-].*"
    reject: "A job's name is up to 40 letters, digits and _ : . -"

  - name: partition-from-qos
    when: given(qos) and not given(partition) and qos_has_prefix
    set:
      partition: ${match[1]}

  - name: qos-needs-partition
    when: given(qos) and not given(partition) and not qos_has_prefix
    reject: The QOS ${qos} belongs to no partition. Choose one with --partition.
    code: qos

  - name: qos-of-partition
    when: given(qos) and qos_has_prefix and match[1] != partition
    reject: The QOS ${qos} is for the partition ${match[1]}, not ${partition}.
    try: --partition=${match[1]}
    code: qos

  - name: pick-qos
    description: A job that names no QOS gets the smallest of its partition that holds it.
    when: not given(qos)
    select:
      first: qos_limits
      order_by: [max_cpus, max_time]
      where: >
        row.name like partition + "_*" and account_allowed
        and not (time > row.max_time or cpus > row.max_cpus
                 or given(max_nodes) and max_nodes * partition.cores > row.max_cpus)
      otherwise:
        reject: No QOS of ${partition} takes a job of this size (${cpus} CPUs) for ${time}.
        code: qos
    set:
      qos: ${row.name}

  - name: qos-time
    when: time > qos_limits[qos].max_time
    reject: The QOS ${qos} allows ${qos_limits[qos].max_time}. You asked for ${time}.
    try: --time=${qos_limits[qos].max_time}
    code: time

  - name: qos-size
    when: cpus > qos_limits[qos].max_cpus
    reject: The QOS ${qos} allows ${qos_limits[qos].max_cpus} CPUs. You asked for ${cpus}.
    code: qos

  - name: qos-account
    select: {first: qos_limits, where: row.name == qos and not account_allowed}
    reject: The account ${account} cannot use the QOS ${qos}.
    code: qos

tests:
  - {submit: --wckey=p1:code, accept: {partition: cn, qos: cn_s, time: 60min}}
  - {submit: --wckey=p1:code -t 120, accept: {qos: cn_m}}
  - {submit: --wckey=p1:code -n100 -t 30, accept: {qos: cn_l}}
  - {submit: --wckey=p1:code --exclusive -N3, accept: {qos: cn_l}}
  - {submit: --wckey=p1:code -t 48:00:00, reject: pick-qos}
  - {submit: --wckey=p1:code -q cn_s -t 120, reject: qos-time}
  - {submit: --wckey=p1:code -q an_m --gres=gpu:1, accept: {partition: an}}
  - {submit: --wckey=p1:code -q an_m -p cn, reject: qos-of-partition}
  - {submit: --wckey=p1:code -p an, reject: require-gpu}
  - {submit: --wckey=P1:CODE, accept: {wckey: "p1:code"}}
  - {submit: "", reject: wckey}
  - {submit: --wckey=p1:code -J 'a b', reject: job-name}

  # The other rules. bob needs no wckey.
  - {submit: --wckey=p2:code, user: bob, reject: wckey}
  - {submit: -J 0123456789012345678901234567890123456789, user: bob, accept: true}
  - {submit: -J 0123456789012345678901234567890123456789x, user: bob, reject: job-name}
  - {submit: -q normal, user: bob, reject: qos-needs-partition}
  - {submit: -q normal -p cn, user: bob, accept: {qos: normal}}
  - {submit: -N1-3 -n3, user: bob, accept: {qos: cn_l}}
  - {submit: -p bm, user: bob, default_account: chemistry, accept: {qos: bm_lab}}
  - {submit: -t 30, user: bob, update: JobName='a b', accept: {qos: cn_s}}
  - {submit: -t 30, user: bob, update: TimeLimit=120, accept: {qos: cn_s, time: 2h}}

  # Where the Lua goes wrong
  - {submit: "-p cn,an", user: bob, accept: {partition: cn, qos: cn_s}}
  - {submit: "-p cn,an -q normal", user: bob, accept: {partition: cn}}
  - {submit: -p an --gres=gpu, user: bob, accept: {qos: an_m}}
  - {submit: "-p an --gres=nic:1,gpu:1", user: bob, accept: true}
  - {submit: -p an --gres=gpu:tesla_t4:1, user: bob, accept: true}
  - {submit: -p an -n2 --gpus-per-task=1, user: bob, accept: true}
  - name: an empty wall limit is no limit, and of two equal QOS the first in the file wins
    submit: --wckey=p1:code -p bm -t 30-0
    accept: {qos: bm_a}
  - {submit: -q cn_s -n100, user: bob, reject: qos-size}
  - {submit: --wckey=p1:code -q bm_lab, default_account: physics, reject: qos-account}
  - {submit: --exclusive -n100, user: bob, accept: {qos: cn_l}}
  - name: the GPU partition's rule holds however its name is quoted
    submit: -p 'an' -q an_m
    user: bob
    reject: require-gpu
