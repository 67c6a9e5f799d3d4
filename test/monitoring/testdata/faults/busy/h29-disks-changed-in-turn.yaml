version: 1
description: "Ten of 20 nodes are unhealthy for 8 minutes each, two at a time"
duration: 2h
nodes:
  - {name: a, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 10, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 0m, every: 5m, submit: {application: ingest, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 20, runs: 14m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 10m, mark: {node: b1, state: unhealthy}}
  - {at: 10m, mark: {node: b2, state: unhealthy}}
  - {at: 18m, mark: {node: b1, state: running}}
  - {at: 18m, mark: {node: b2, state: running}}
  - {at: 23m, mark: {node: b3, state: unhealthy}}
  - {at: 23m, mark: {node: b4, state: unhealthy}}
  - {at: 31m, mark: {node: b3, state: running}}
  - {at: 31m, mark: {node: b4, state: running}}
  - {at: 36m, mark: {node: b5, state: unhealthy}}
  - {at: 36m, mark: {node: b6, state: unhealthy}}
  - {at: 44m, mark: {node: b5, state: running}}
  - {at: 44m, mark: {node: b6, state: running}}
  - {at: 49m, mark: {node: b7, state: unhealthy}}
  - {at: 49m, mark: {node: b8, state: unhealthy}}
  - {at: 57m, mark: {node: b7, state: running}}
  - {at: 57m, mark: {node: b8, state: running}}
  - {at: 62m, mark: {node: b9, state: unhealthy}}
  - {at: 62m, mark: {node: b10, state: unhealthy}}
  - {at: 70m, mark: {node: b9, state: running}}
  - {at: 70m, mark: {node: b10, state: running}}
