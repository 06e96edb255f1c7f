#!/bin/sh
# emulate.sh ARCHITECTURE PROGRAM [ARGUMENTS]: runs a cross-compiled test under qemu-user.
#
# A death test executes its own argv[0], which the kernel could not load. So the program gets this
# script's name there, and the environment tells the script what to start again.
#
# On x86, qemu 7.2 lets a load-acquire pass an earlier store-release, which ARM forbids and each
# wake-up relies on. That cannot show on one processor, so the program is kept to one.
set -eu
if [ -z "${FORKJOIN_EMULATED:-}" ]; then
  export FORKJOIN_ARCHITECTURE="$1" FORKJOIN_EMULATED="$2"
  shift 2
fi
exec taskset --cpu-list "$(cut -d " " -f 39 /proc/self/stat)" \
  "qemu-$FORKJOIN_ARCHITECTURE" -L "/usr/$FORKJOIN_ARCHITECTURE-linux-gnu" -0 "$0" \
  "$FORKJOIN_EMULATED" "$@"
