version: 1
description: "From 10m, 4 of 10 busy nodes are unhealthy for 25 minutes in every 40"
duration: 2h
nodes:
  - {name: a, count: 6, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 4, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 0m, every: 10m, submit: {application: etl, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 70, runs: 19m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 10m, mark: {node: b, state: unhealthy}}
  - {at: 35m, mark: {node: b, state: running}}
  - {at: 50m, mark: {node: b, state: unhealthy}}
  - {at: 75m, mark: {node: b, state: running}}
  - {at: 90m, mark: {node: b, state: unhealthy}}
  - {at: 115m, mark: {node: b, state: running}}
