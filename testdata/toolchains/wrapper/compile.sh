#!/bin/sh
# gcc under a name that does not say so. It runs only in the environment that its toolchain sets.
if [ "${FROM_TOOLCHAIN_ENV:-}" != 7 ]; then
  echo "$0: FROM_TOOLCHAIN_ENV is not 7: the toolchain's environment was lost" >&2
  exit 1
fi
exec /usr/bin/gcc "$@"
