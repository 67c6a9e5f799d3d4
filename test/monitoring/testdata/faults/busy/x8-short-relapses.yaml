version: 1
description: "From 10m, 4 of 10 nodes are unhealthy for 3 minutes in every 10"
duration: 90m
nodes:
  - {name: a, count: 6, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 4, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 0m, every: 10m, submit: {application: etl, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 20, runs: 9m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 10m, mark: {node: b, state: unhealthy}}
  - {at: 13m, mark: {node: b, state: running}}
  - {at: 20m, mark: {node: b, state: unhealthy}}
  - {at: 23m, mark: {node: b, state: running}}
  - {at: 30m, mark: {node: b, state: unhealthy}}
  - {at: 33m, mark: {node: b, state: running}}
  - {at: 40m, mark: {node: b, state: unhealthy}}
  - {at: 43m, mark: {node: b, state: running}}
  - {at: 50m, mark: {node: b, state: unhealthy}}
  - {at: 53m, mark: {node: b, state: running}}
  - {at: 60m, mark: {node: b, state: unhealthy}}
  - {at: 63m, mark: {node: b, state: running}}
  - {at: 70m, mark: {node: b, state: unhealthy}}
  - {at: 73m, mark: {node: b, state: running}}
  - {at: 80m, mark: {node: b, state: unhealthy}}
  - {at: 83m, mark: {node: b, state: running}}
