version: 1
description: "At 20m, 4 of 20 nodes are lost, and nothing waits"
duration: 3h
nodes:
  - {name: a, count: 16, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 4, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 0m, every: 5m, submit: {application: ingest, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 20, runs: 14m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 20m, mark: {node: b, state: lost}}
