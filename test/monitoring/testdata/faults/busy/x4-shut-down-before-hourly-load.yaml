version: 1
description: "At 20m, 9 of 20 idle nodes are shut down. From 2h, an hourly batch that would have fitted waits 22 minutes"
duration: 5h
nodes:
  - {name: a, count: 11, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 9, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 20m, mark: {node: b, state: shutdown}}
  - {at: 2h, every: 1h, submit: {application: hourly, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 280, runs: 22m, resources: {memory: 8Gi, vcores: 2}}]}}
