version: 1
description: "Twice, an autoscaler adds 16 nodes for a burst and terminates them, so that they show as lost"
duration: 5h
nodes:
  - {name: a, count: 4, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 10m, submit: {application: first, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 250, runs: 25m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 20m, join: {name: b, count: 16, resources: {memory: 128Gi, vcores: 32}}}
  - {at: 1h, mark: {node: b, state: lost}}
  - {at: 3h, submit: {application: second, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 250, runs: 25m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 3h18m, join: {name: c, count: 16, resources: {memory: 128Gi, vcores: 32}}}
  - {at: 4h, mark: {node: c, state: lost}}
