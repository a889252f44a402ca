#!/bin/sh
# Stands in for every name of soffice inside the sandbox: always headless, and always on a throwaway profile that
# starts as a copy of a seeded one, which saves about a second.
set -eu
profile=/tmp/lo-profile
program=/usr/lib/libreoffice/program

for argument do
    shift
    case $argument in
    --headless | "-env:UserInstallation=file://$profile") ;;
    *) set -- "$@" "$argument" ;;
    esac
done
[ -d "$profile" ] || [ ! -d /opt/quire/profile ] || cp -R /opt/quire/profile "$profile"

export SAL_USE_VCLPLUGIN=svp
status=0
"$program/soffice.bin" --headless "-env:UserInstallation=file://$profile" --norestore --nolockcheck "$@" || status=$?
# 81 is how LibreOffice asks to be started again after it has set a profile up.
[ "$status" -eq 81 ] || exit "$status"
exec "$program/soffice.bin" --headless "-env:UserInstallation=file://$profile" --norestore --nolockcheck "$@"
