version: 1
description: "Twice, an autoscaler answers a burst after 18 minutes, and scales in again"
duration: 6h
nodes:
  - {name: a, count: 4, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 16, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 1m, mark: {node: b, state: shutdown}}
  - {at: 2h, submit: {application: burst2, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 250, runs: 25m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 2h18m, join: {name: fresh2, count: 16, resources: {memory: 128Gi, vcores: 32}}}
  - {at: 2h50m, mark: {node: fresh2, state: shutdown}}
  - {at: 4h, submit: {application: burst4, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 250, runs: 25m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 4h18m, join: {name: fresh4, count: 16, resources: {memory: 128Gi, vcores: 32}}}
  - {at: 4h50m, mark: {node: fresh4, state: shutdown}}
