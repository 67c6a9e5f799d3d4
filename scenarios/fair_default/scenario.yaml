version: 1
description: >
  The Fair Scheduler's default policy shares memory alone. root.b reserves the node that root.a has nearly
  filled.
nodes:
  - {name: d1, resources: {memory: 16Gi, vcores: 16, yarn.io/gpu: 4}}
steps:
  - at: 0s
    submit:
      application: load
      queue: root.a
      user: etl
      requests:
        - {containers: 1, resources: {memory: 12Gi, vcores: 2, yarn.io/gpu: 3}}
  - at: 200ms
    submit:
      application: report
      queue: root.b
      user: etl
      requests:
        - {containers: 1, resources: {memory: 6Gi, vcores: 4, yarn.io/gpu: 2}}
