version: 1
description: "4 of 10 nodes never register with the ResourceManager that takes over at 30m"
duration: 90m
nodes:
  - {name: a, count: 6, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 4, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 0m, every: 10m, submit: {application: etl, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 10, runs: 9m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 31m, mark: {node: b, state: lost}}
