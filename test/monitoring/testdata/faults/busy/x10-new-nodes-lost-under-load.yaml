version: 1
description: "10 nodes are added to 10. At 1h, 5 of them are lost, and work that fitted piles up"
duration: 2h30m
nodes:
  - {name: a, count: 10, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 20m, join: {name: b, count: 5, resources: {memory: 128Gi, vcores: 32}}}
  - {at: 20m, join: {name: c, count: 5, resources: {memory: 128Gi, vcores: 32}}}
  - {at: 20m, every: 5m, submit: {application: ingest, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 95, runs: 14m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 1h, mark: {node: c, state: lost}}
