#!/bin/sh
# Makes the tarball, .deb and .rpm of one architecture from its binary, for `make dist`.
# Usage: VERSION=1.2.0 ARCH=amd64 assemble.sh DIST SHIPPED_PATH...
set -eu
umask 022

dist=$(cd "$1" && pwd)
shift
name=yarn_exporter-$VERSION.linux-$ARCH
nfpm=$(go -C deploy/tools tool -n nfpm)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -R deploy/package/. "$work"
mkdir "$work/share"
tar -cf "$work/share.tar" "$@"
tar -xf "$work/share.tar" -C "$work/share"
cp "$dist/linux-$ARCH/yarn_exporter" "$work"
cd "$work"
# The modes in a checkout depend on its owner's umask.
chmod -R u=rwX,go=rX .

for format in deb rpm; do
	"$nfpm" package --packager "$format" --target "$dist"
done

mv share "$name"
mv yarn_exporter yarn_exporter.service yarn_exporter.default "$name"
tar -czf "$dist/$name.tar.gz" --owner=0 --group=0 --numeric-owner "$name"
