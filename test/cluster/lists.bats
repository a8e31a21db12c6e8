#!/usr/bin/env bats
# A rule about a QOS, a reservation, a type of GPU or a licence holds however a request names it.
# sandbox: --no-cluster
# shellcheck disable=SC2016  # "never" expands its condition
# shellcheck disable=SC2154  # own_cluster.bash sets $said

load own_cluster

reserve() {
    scontrol create reservation "ReservationName=$1" Users=alice StartTime=now Duration=9-0 "${@:2}"
}

setup_file() {
    new_cluster
    accounting
    conf <<'EOF'
Licenses=ansys:80
NodeName=mig[1-4] CPUs=24 RealMemory=96000 Gres=gpu:h100:1,gpu:2g.20gb:3
NodeName=lab[1-2] CPUs=24 RealMemory=96000
PartitionName=DEFAULT DefMemPerCPU=500 DefaultTime=20
PartitionName=work Nodes=mig[1-4] Default=YES
PartitionName=course Nodes=lab[1-2]
EOF
    gres <<'EOF'
NodeName=mig[1-4] Name=gpu Type=h100 File=/dev/gpu0
NodeName=mig[1-4] Name=gpu Type=2g.20gb File=/dev/gpu[1-3]
EOF
    policy <<'EOF'
version: 1
partitions:
  course: {max_time: 3h}
rules:
  - {name: small-express, when: qos == "express" and cpus > 4, reject: Express jobs have 4 CPUs.}
  - {name: short-normal, when: qos == "normal" and time > 2d, reject: Normal jobs have two days.}
  - {name: small-demo, when: reservation == "demo" and cpus > 4, reject: Demos have 4 CPUs.}
  - {name: slices-only, when: gpu_type == "h100", reject: Ask for a slice.}
  - {name: no-slices, when: gpu_type == "2g.20gb" and job_name == "big", reject: Not on a slice.}
  - {name: few-seats, when: license_count("ansys") > 8, reject: Eight seats at most.}
  - {name: closed-key, when: wckey == "retired", reject: That key is closed.}
EOF
    eager
    start ''
    {
        sacctmgr -i add qos express Priority=500
        sacctmgr -i modify user alice set qos=normal,express
        reserve demo Nodes=mig1
        reserve spare Nodes=mig2
        reserve lesson Nodes=lab1 PartitionName=course
    } >/dev/null
    start_afresh
}

needs_lists_of_qos() {
    slurm_is_at_least 24.11 || skip "a job has one QOS before Slurm 24.11"
}

@test "a QOS that a rule refuses is dropped from a list, wherever it stands" {
    needs_lists_of_qos
    refuses '-q express -n6' small-express
    accepts '-q express,normal -n6' QOS=normal
    accepts '-q normal,express -n6' QOS=normal
    never '-q express,normal -n6' '[[ $(field QOS) == express* ]]'
}

@test "a list of QOS is left whole if each passes, and refused if none does" {
    needs_lists_of_qos
    accepts '-q express,normal -n4' 'QOS=*express*' 'QOS=*normal*'
    refuses '-q express,normal -n6 -t 3-0' small-express
    contains "$said" '[short-normal]'
}

@test "a QOS is known in any letter case" {
    never '-q EXPRESS -n6' true
}

@test "a reservation that a rule refuses is dropped from a list, wherever it stands" {
    refuses '--reservation=demo -n6' small-demo
    for list in demo,spare spare,demo; do
        accepts "--reservation=$list -n6" Reservation=spare
        never "--reservation=$list -n6" '[[ $(field NodeList) == mig1 ]]'
    done
}

@test "a comma does not hide a reservation" {
    for spelling in 'demo,' ',demo' 'demo,demo'; do
        never "-p work --reservation=$spelling -n6" true
    done
}

@test "a reservation brings its partition, with that partition's limits" {
    refuses '--reservation=lesson -t 4:00:00' max-time
    accepts '--reservation=lesson -t 2:00:00' Partition=course
}

@test "a list that is cut down to one reservation does not bring a partition that was not judged" {
    submit_options '--reservation=demo,lesson -n6 -t 4:00:00' "$LATER" || return 0
    has Partition=work
}

@test "a rule about a type of GPU holds for each type in a request" {
    refuses '--gres=gpu:h100:1,gpu:2g.20gb:1' slices-only
    refuses '--gres=gpu:2g.20gb:1,gpu:h100:1' slices-only
    refuses '--gpus-per-node=2g.20gb:1,h100:1' slices-only
    accepts '--gres=gpu:2g.20gb:2'
}

@test "a GPU type that Slurm takes for another is judged as that one" {
    # Slurm sums a type's name in pieces of four bytes, so its first and fifth can change places.
    submit --gres=gpu:0g.22gb:1 --wrap true
    started
    refuses '-J big --gres=gpu:0g.22gb:1' no-slices
}

@test "licences are counted as Slurm counts them" {
    accepts '-L ansys:8'
    for spelling in ansys:9 ansys:+9 ansys:09 "'ansys: 9'" ansys:5,ansys:4 "'ansys:5;ansys:4'"; do
        never "-L $spelling" true
    done
}

@test "a wckey is known in any letter case" {
    refuses --wckey=RETIRED closed-key
    accepts --wckey=current
}
