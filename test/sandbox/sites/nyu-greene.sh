# shellcheck shell=bash
# The users, account, QOS and reservations that the example's tests name.
uid=2100
for user in eve4 xia5 pat8; do
    uid=$((uid + 1))
    echo "$user:x:$uid:$uid::/home/$user:/bin/bash" >>/etc/passwd
    echo "$user:x:$uid:" >>/etc/group
    install -d -o "$user" -g "$user" "/home/$user"
done
qos=interact,cpuplus,cpu48,cpu168,cpulow,gpuamd,gpuplus,gpu48,gpu168,cds
sacctmgr -i add qos "$qos"
sacctmgr -i add account cds
sacctmgr -i add user carol account=cds
sacctmgr -i add user eve4,xia5,pat8 account=physics
sacctmgr -i modify user alice,bob,carol,eve4,xia5,pat8 set "qos+=$qos"
for name in gpu-bench gpu-test; do
    scontrol create reservation "reservationname=$name" starttime=now duration=infinite \
        users=alice,bob,carol nodes=any-4 flags=overlap
done
