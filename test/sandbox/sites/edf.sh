# shellcheck shell=bash
# The QOS of the example's own table.
qos=$(sed 1d /mnt/site/qos.csv | cut -d, -f1 | paste -sd,)
sacctmgr -i add qos "$qos"
sacctmgr -i modify user alice,bob,carol set "qos+=$qos"
