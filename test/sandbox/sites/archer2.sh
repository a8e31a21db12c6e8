# shellcheck shell=bash
# The QOS and reservations that the example names.
sacctmgr -i add qos standard,short,long,gpu,serial,reservation
sacctmgr -i modify user alice,bob,carol set qos+=standard,short,long,gpu,serial,reservation
for name in shortqos r1; do
    scontrol create reservation "reservationname=$name" starttime=now duration=infinite \
        users=alice,bob,carol 'nodes=cpu-[17-20]' flags=overlap
done
