# Sources are relative to the folder that assemble.sh prepares.
name: yarn-exporter
version: ${VERSION}
arch: ${ARCH}
section: net
maintainer: Yarnexporter maintainers <maintainers@users.noreply.yarnexporter.example>
license: Apache-2.0
description: |-
  Prometheus exporter for the queues of Apache Hadoop YARN
  It runs beside a ResourceManager, and comes with alerts, runbooks and
  Grafana dashboards.
contents:
  - src: yarn_exporter
    dst: /usr/bin/yarn_exporter
  - src: yarn_exporter.service
    dst: /usr/lib/systemd/system/yarn_exporter.service
  - src: yarn_exporter.default
    dst: /etc/default/yarn_exporter
    type: config|noreplace
    # A URL can hold a password, and only systemd reads this file.
    file_info: {mode: 0640}
  - dst: /etc/yarn_exporter
    type: dir
    file_info: {mode: 0755}
  - src: share
    dst: /usr/share/yarn_exporter
    type: tree
scripts:
  postinstall: postinstall.sh
  preremove: preremove.sh
  postremove: postremove.sh
overrides:
  deb:
    depends: [passwd]
  rpm:
    depends: [/usr/sbin/useradd]
