version: 1
description: >
  Two queues share 16 GPUs by weights of 6 and 2. Submissions create three queues under root.users.
nodes:
  - {name: d, count: 2, resources: {memory: 64Gi, vcores: 32, yarn.io/gpu: 8}}
steps:
  - at: 0s
    submit:
      application: load
      queue: root.prod
      user: etl
      requests:
        - {containers: 3, resources: {memory: 4Gi, vcores: 2, yarn.io/gpu: 2}}
  - at: 0s
    submit:
      application: notebook
      queue: root.users.alice
      user: alice
      requests:
        - {containers: 2, resources: {memory: 2Gi, vcores: 1, yarn.io/gpu: 1}}
  - at: 0s
    submit:
      application: sweep
      queue: root.users.team.bob
      user: bob
      requests:
        - {containers: 1, resources: {memory: 2Gi, vcores: 1, yarn.io/gpu: 1}}
