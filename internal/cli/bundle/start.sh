#!/bin/sh
# Starts the runtime for this machine. A manifest cannot choose by processor, and
# some hosts unpack a bundle without the executable bit.
here=${0%/*}
machine=$(command -p uname -sm)
case $machine in
"Darwin arm64") choices="darwin-arm64 darwin-amd64" ;;
"Darwin x86_64") choices="darwin-amd64 darwin-arm64" ;;
"Linux aarch64" | "Linux arm64") choices=linux-arm64 ;;
"Linux x86_64") choices=linux-amd64 ;;
*) choices= ;;
esac
for choice in $choices; do
  program=$here/$choice/mcpscript
  [ -f "$program" ] || continue
  [ -x "$program" ] || command -p chmod u+x "$program" || exit
  exec "$program" "$@"
done
echo "mcpscript: this bundle has no runtime for $machine; ask its author to add one with --runtime" >&2
exit 1
