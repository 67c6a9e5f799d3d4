version: 1
description: "40 nodes scale in to 4. From 90m work piles up, and only at 3h come the 16 that it needs"
duration: 5h
nodes:
  - {name: a, count: 4, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 36, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 5m, mark: {node: b, state: shutdown}}
  - {at: 90m, every: 5m, submit: {application: ingest, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 40, runs: 14m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 3h, join: {name: c, count: 16, resources: {memory: 128Gi, vcores: 32}}}
