#!/bin/sh
# Process 1 of a sidecar. It runs the command, and ends the container when that ends, when quire closes standard input,
# or after $1 seconds. Only the end of the command's output is passed on, to say why it stopped.
lifetime=$1
shift
trap 'exit 0' TERM
exec 3<&0
{
    "$@" </dev/null 2>&1 | tail -c 2000 >&2
    kill $$
} &
{
    timeout "$lifetime" cat <&3 >/dev/null
    kill $$
} &
wait
