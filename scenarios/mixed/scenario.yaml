version: 1
description: >
  Capacities mix amounts, percentages and weights, resource by resource.
nodes:
  - {name: d, count: 2, resources: {memory: 64Gi, vcores: 32, yarn.io/gpu: 8}}
steps:
  - at: 0s
    submit:
      application: model
      queue: root.ml
      user: ml
      requests:
        - {containers: 3, resources: {memory: 4Gi, vcores: 2, yarn.io/gpu: 2}}
  - at: 0s
    submit:
      application: load
      queue: root.etl
      user: etl
      requests:
        - {containers: 2, resources: {memory: 4Gi, vcores: 2, yarn.io/gpu: 1}}
  - at: 0s
    submit:
      application: query
      queue: root.adhoc
      user: bi
      requests:
        - {containers: 1, resources: {memory: 2Gi, vcores: 1}}
