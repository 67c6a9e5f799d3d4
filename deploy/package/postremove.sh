#!/bin/sh
# dpkg keeps settings, and so whether the unit is enabled, until "purge". The user stays: it may own a keytab.
set -e

case "$1" in
purge | 0) rm -f /etc/systemd/system/multi-user.target.wants/yarn_exporter.service ;;
esac
[ ! -d /run/systemd/system ] || systemctl daemon-reload
