version: 1
description: "From 30m, 8 of 20 nodes are lost for 13 minutes in every 25"
duration: 150m
nodes:
  - {name: a, count: 12, resources: {memory: 128Gi, vcores: 32}}
  - {name: b, count: 8, resources: {memory: 128Gi, vcores: 32}}
steps:
  - {at: 0m, every: 5m, submit: {application: ingest, queue: root.etl, master: {memory: 2Gi, vcores: 1}, requests: [{containers: 70, runs: 14m, resources: {memory: 8Gi, vcores: 2}}]}}
  - {at: 30m, mark: {node: b, state: lost}}
  - {at: 43m, mark: {node: b, state: running}}
  - {at: 55m, mark: {node: b, state: lost}}
  - {at: 68m, mark: {node: b, state: running}}
  - {at: 80m, mark: {node: b, state: lost}}
  - {at: 93m, mark: {node: b, state: running}}
  - {at: 105m, mark: {node: b, state: lost}}
  - {at: 118m, mark: {node: b, state: running}}
  - {at: 130m, mark: {node: b, state: lost}}
  - {at: 143m, mark: {node: b, state: running}}
