version: 1
description: Two weeks in which training has outgrown its queue, while the default queue lies mostly idle.
duration: 14d
nodes:
  - {name: gpu, count: 4, resources: {memory: 128Gi, vcores: 32, yarn.io/gpu: 8}}
steps:
  - every: 3h
    submit:
      application: score
      queue: root.serve
      master: {memory: 1Gi, vcores: 1}
      requests: [{containers: 3, runs: 2h, resources: {memory: 8Gi, vcores: 2, yarn.io/gpu: 2}}]
  - at: 1h
    every: 7h
    submit:
      application: tune
      queue: root.train
      user: bo
      count: 2
      master: {memory: 1Gi, vcores: 1}
      requests: [{runs: 90m, resources: {memory: 8Gi, vcores: 2, yarn.io/gpu: 2}}]
  - at: 9h
    every: 1d
    submit:
      application: notebook
      queue: root.default
      count: 3
      master: {memory: 1Gi, vcores: 1}
      requests: [{runs: 8h, resources: {memory: 4Gi, vcores: 1, yarn.io/gpu: 1}}]
  - at: 18h
    every: 1d
    submit:
      application: train
      queue: root.train
      user: ann
      count: 8
      master: {memory: 1Gi, vcores: 1}
      requests: [{runs: 3h, resources: {memory: 8Gi, vcores: 4, yarn.io/gpu: 4}}]
