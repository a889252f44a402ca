#!/bin/sh
# Runs inside a sandbox, and prints what its user may do with the file or folder $1: "read write", "read" or nothing.
if [ ! -r "$1" ] || { [ -d "$1" ] && [ ! -x "$1" ]; }; then exit 0; fi
if [ -w "$1" ]; then echo read write; else echo read; fi
