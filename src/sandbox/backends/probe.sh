#!/bin/sh
# Runs inside a sandbox and prints what it finds, as NAME=value lines. probe.c draws the conclusions.
# $1 is a file that exists on the host.
echo "uid=$(id -u)"
sed -n 's/^\(CapEff\|CapPrm\|CapBnd\|NoNewPrivs\|Seccomp\):[[:space:]]*/\1=/p' /proc/self/status
# Some kernels, as WSL2's and Docker Desktop's, put these tunnel devices in every namespace. With no other device
# they lead nowhere, so they count only if they have a route or an IPv6 address.
tunnels='tunl0|sit0|gre0|gretap0|erspan0|ip_vti0|ip6_vti0|ip6tnl0|ip6gre0'
in_use=$(sed 1d /proc/net/route | cut -f1; sed 's/.* //' /proc/net/if_inet6 /proc/net/ipv6_route 2>/dev/null)
echo "interfaces=$({ sed -n 's/^ *\([^ :]*\):.*/\1/p' /proc/net/dev | grep -Evx "$tunnels"; echo "$in_use"; } | grep . | sort -u | paste -sd,)"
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
