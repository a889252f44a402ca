"""Runs in a pod's second container, and lasts as long as the agent in the first.

A cluster writes a container's own output to its logs, so documents must not travel that way. They travel by the
streams of a kubectl exec, which this hands to the agent. Here no sandboxed program can signal it.
"""

import socket
import sys
import time

with socket.socket(socket.AF_UNIX) as agent:
    end = time.monotonic() + 120
    while agent.connect_ex("\0quire"):
        if time.monotonic() > end:
            sys.exit("quire's agent did not start")
        time.sleep(0.02)
    socket.send_fds(agent, [b"."], [0, 1, 2] if sys.argv[1] == "streams" else [])
    agent.recv(1)
