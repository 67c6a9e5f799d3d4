# Users keep files like this one. Every release must read it the same way, so it never changes.
version: 1
description: Every key of version 1, with a café in the text.
duration: 3h
labels:
  - {name: a100}
  - {name: spot, exclusive: false}
nodes:
  - name: d
    count: 2
    resources: &node {memory: 64Gi, vcores: 32}
steps:
  - join: {name: g1, label: a100, resources: {memory: 1024, vcores: 8, yarn.io/gpu: 4}}
  - at: 90s
    submit:
      application: load
      queue: root.etl
      user: first.last
      type: TEZ
      master: {memory: 2Gi}
      requests:
        - {containers: 3, label: a100, runs: 10m, resources: {disk.1: 500m}}
  - request: {application: load, resources: *node}
  - at: 1h
    every: 1h
    until: 2h
    submit: {application: job, count: 2, queue: root.adhoc}
  - release: {application: load, containers: 2}
  - move: {application: job-2, queue: root.etl}
  - at: 2h
    kill: {application: load}
  - relabel: {node: d, label: spot}
  - relabel: {node: g1}
  - mark: {node: d2, state: lost}
  - refresh: {file: next.xml}
