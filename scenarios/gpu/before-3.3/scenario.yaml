version: 1
description: >
  The gpu scenario for releases that refuse two leaves of one name: root.research.etl is root.research.batch.
labels:
  - {name: a100}
nodes:
  - {name: d, count: 2, resources: {memory: 64Gi, vcores: 32, yarn.io/gpu: 4, example.com/scratch.ssd: 1000Gi}}
  - {name: g, count: 2, label: a100, resources: {memory: 128Gi, vcores: 64, yarn.io/gpu: 8, example.com/scratch.ssd: 2000Gi}}
steps:
  - at: 0s
    submit:
      application: load
      queue: root.prod.etl
      user: etl
      requests:
        - {containers: 2, resources: {memory: 4Gi, vcores: 2, yarn.io/gpu: 3, example.com/scratch.ssd: 100Gi}}
  - at: 200ms
    submit:
      application: model
      queue: root.research.train
      user: ml
      requests:
        - {containers: 5, label: a100, resources: {memory: 8Gi, vcores: 4, yarn.io/gpu: 2, example.com/scratch.ssd: 250Gi}}
  - at: 400ms
    submit:
      application: report
      queue: root.research.batch
      user: bi
      requests:
        - {containers: 1, resources: {memory: 2Gi, vcores: 1, yarn.io/gpu: 2}}
