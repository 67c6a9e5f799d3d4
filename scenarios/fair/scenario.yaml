version: 1
description: >
  Under the Fair Scheduler, root.prod.etl gets the 4 GPUs of its maximum and waits for 3 more.
nodes:
  - {name: d, count: 2, resources: {memory: 64Gi, vcores: 32, yarn.io/gpu: 4}}
steps:
  - at: 0s
    submit:
      application: load
      queue: root.prod.etl
      user: etl
      requests:
        - {containers: 7, resources: {memory: 2Gi, vcores: 1, yarn.io/gpu: 1}}
  - at: 0s
    submit:
      application: query
      queue: root.adhoc
      user: first.last
      requests:
        - {containers: 3, resources: {memory: 4Gi, vcores: 2}}
