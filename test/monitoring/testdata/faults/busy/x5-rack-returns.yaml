version: 1
description: "At 30m, a rack of two is lost under load. It is back at 2h"
duration: 3h
nodes:
  - {name: a, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 10, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 0m, every: 5m, submit: {application: ingest, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 90, runs: 14m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 30m, mark: {node: b, state: lost}}
  - {at: 2h, mark: {node: b, state: running}}
