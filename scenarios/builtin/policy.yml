# The teams and prices of the month that `yarn_exporter simulate` makes up.
version: 1
currency: EUR
prices:
  - {resource: yarn.io/gpu, per_hour: 2.5}
  - {resource: vcores, per_hour: 0.03}
  - {resource: memory, per_hour: 0.004}
queues:
  root.prod.etl: {team: data-platform}
  root.prod.serve: {team: serving}
  root.research.train: {team: research, wait_objective: 30m}
  root.research.notebooks: {team: analytics}
  root.sandbox: {team: analytics}
