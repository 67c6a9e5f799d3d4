version: 1
description: >
  A busy week that should raise no alert. Queues borrow, nightly batches fill both partitions and wait their turn, the
  morning's work preempts some of the night's, and a node reboots.
duration: 7d
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - submit:
      application: inference
      queue: root.prod.serve
      master: {memory: 4Gi, vcores: 1}
      requests:
        - {containers: 8, resources: {memory: 16Gi, vcores: 4}}
        - {containers: 2, label: a100, resources: {memory: 64Gi, vcores: 16, yarn.io/gpu: 2}}
  - at: 3m
    every: 47m
    submit:
      application: ingest
      queue: root.prod.etl
      master: {memory: 2Gi, vcores: 1}
      requests:
        - {containers: 30, runs: 18m, resources: {memory: 8Gi, vcores: 2}}
  - at: 11m
    every: 73m
    submit:
      application: explore
      queue: root.research.notebooks
      master: {memory: 4Gi, vcores: 1}
      requests:
        - {containers: 12, runs: 35m, resources: {memory: 16Gi, vcores: 4}}
        - {label: a100, runs: 50m, resources: {memory: 64Gi, vcores: 16, yarn.io/gpu: 2}}
  - at: 1h
    every: 1d
    submit:
      application: warehouse
      count: 4
      queue: root.prod.etl
      master: {memory: 2Gi, vcores: 1}
      requests:
        - {containers: 150, runs: 21m, resources: {memory: 16Gi, vcores: 4}}
  - at: 2h
    every: 1d
    submit:
      application: sweep
      queue: root.research.train
      master: {memory: 2Gi, vcores: 1}
      requests:
        - {containers: 120, label: a100, runs: 55m, resources: {memory: 64Gi, vcores: 16, yarn.io/gpu: 2}}
  - at: 8h30m
    every: 1d
    submit:
      application: morning
      count: 4
      queue: root.research.notebooks
      master: {memory: 2Gi, vcores: 1}
      requests:
        - {label: a100, runs: 6h, resources: {memory: 64Gi, vcores: 16, yarn.io/gpu: 2}}
  - at: 3d16h
    mark: {node: gpu2, state: unhealthy}
  - at: 3d16h8m
    mark: {node: gpu2, state: running}
  - at: 5d13h
    submit:
      application: backfill
      queue: root.prod.etl
      master: {memory: 2Gi, vcores: 1}
      requests:
        - {containers: 600, runs: 40m, resources: {memory: 16Gi, vcores: 4}}
