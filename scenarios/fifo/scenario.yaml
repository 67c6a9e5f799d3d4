version: 1
description: >
  Under the FIFO scheduler, ten containers of 1 GiB are asked of an 8 GiB node.
nodes:
  - {name: d1, resources: {memory: 8Gi, vcores: 8}}
steps:
  - at: 0s
    submit:
      application: load
      queue: default
      user: etl
      requests:
        - {containers: 10, resources: {memory: 1Gi, vcores: 1}}
