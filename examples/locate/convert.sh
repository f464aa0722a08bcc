#!/bin/sh
# convert.sh FORMAT DEPTH ALPHA PROFILE THREADS
# Stands in for a test of the converter. Its bug needs WebP with the P3 profile.
if [ "$1" = webp ] && [ "$4" = p3 ]; then
  echo "colours differ from the reference" >&2
  exit 1
fi
