apiVersion: v2
name: yarn-exporter
description: Prometheus exporter for the queues of Apache Hadoop YARN
type: application
# `make chart` replaces this with the release's version.
version: 0.0.0
keywords: [prometheus, hadoop, yarn]
