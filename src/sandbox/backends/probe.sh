#!/bin/sh
# Runs inside a sandbox and prints what it finds, as NAME=value lines. probe.c draws the conclusions.
# $1 is a file that exists on the host.
echo "uid=$(id -u)"
sed -n 's/^\(CapEff\|CapPrm\|CapBnd\|NoNewPrivs\|Seccomp\):[[:space:]]*/\1=/p' /proc/self/status
echo "interfaces=$(sed -n 's/^ *\([^ :]*\):.*/\1/p' /proc/net/dev | sort | paste -sd,)"
echo "routes=$(sed 1d /proc/net/route | wc -l)"
echo "boot=$(cat /proc/sys/kernel/random/boot_id)"
for namespace in pid net mnt; do
    echo "$namespace=$(readlink "/proc/self/ns/$namespace")"
done
set -- "$1" /proc/[0-9]*
echo "processes=$(($# - 1))"
if [ -e "$1" ]; then echo host_file=seen; else echo host_file=unseen; fi
echo "root=$(sed -n 's/^[^ ]* \/ [^ ]* \(r[ow]\).*/\1/p' /proc/self/mounts | tail -n 1)"
if [ -w /usr/bin ] || [ -w /etc ]; then echo system=writable; else echo system=read-only; fi
cp probe-in probe-out
