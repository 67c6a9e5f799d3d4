#!/bin/sh
# When the package goes for good, dpkg passes "remove" and rpm 0. An upgrade leaves the service running.
set -e

case "$1" in
remove | 0) [ ! -d /run/systemd/system ] || systemctl stop yarn_exporter.service ;;
esac
