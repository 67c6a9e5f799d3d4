version: 1
description: "At 20m, 9 of 20 idle nodes are shut down. From 2h, a load that would have fitted piles up"
duration: 4h
nodes:
  - {name: a, count: 11, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 9, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 20m, mark: {node: b, state: shutdown}}
  - {at: 2h, every: 5m, submit: {application: ingest, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 60, runs: 14m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 2h, every: 3m, submit: {application: query, queue: root.adhoc, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 30, runs: 7m, resources: {memory: 8Gi, vcores: 2}}]}}
