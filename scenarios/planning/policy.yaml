version: 1
currency: EUR
prices:
  - {resource: yarn.io/gpu, per_hour: 2}
queues:
  root.serve: {class: critical, wait_objective: 1m}
  root.train: {wait_objective: 1h}
