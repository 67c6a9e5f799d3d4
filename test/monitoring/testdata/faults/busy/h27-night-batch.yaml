version: 1
description: "The partition is scaled in for the night, and one batch takes three hours on what is left"
duration: 6h
nodes:
  - {name: a, count: 4, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 16, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 20m, mark: {node: b, state: shutdown}}
  - {at: 2h, submit: {application: batch, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 600, runs: 19m, resources: {memory: 8Gi, vcores: 2}}]}}
