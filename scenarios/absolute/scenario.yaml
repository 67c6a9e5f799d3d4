version: 1
description: >
  Capacities are absolute amounts. The maximum of root.cpu leaves GPUs out, and root.ml.dev has no maximum of
  its own.
nodes:
  - {name: d, count: 2, resources: {memory: 64Gi, vcores: 32, yarn.io/gpu: 8}}
steps:
  - at: 0s
    submit:
      application: model
      queue: root.ml.train
      user: ml
      requests:
        - {containers: 3, resources: {memory: 4Gi, vcores: 2, yarn.io/gpu: 2}}
  - at: 0s
    submit:
      application: notebook
      queue: root.ml.dev
      user: alice
      requests:
        - {containers: 1, resources: {memory: 2Gi, vcores: 1, yarn.io/gpu: 1}}
  - at: 0s
    submit:
      application: load
      queue: root.cpu
      user: etl
      requests:
        - {containers: 4, resources: {memory: 4Gi, vcores: 2}}
