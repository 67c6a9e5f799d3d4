version: 1
description: >
  Usage against a guarantee of nothing (YARN-7699). The 0.001% of root.tiny rounds down to 0, and root.a1 has
  a guarantee only on y.
labels:
  - {name: y}
nodes:
  - {name: d1, resources: {memory: 18Gi, vcores: 18}}
  - {name: y1, label: y, resources: {memory: 18Gi, vcores: 18}}
steps:
  - at: 0s
    submit:
      application: shell
      queue: root.a1
      user: qa
      requests:
        - {containers: 1, label: y, resources: {memory: 1Gi, vcores: 1}}
  - at: 0s
    submit:
      application: probe
      queue: root.tiny
      user: qa
      requests:
        - {containers: 1, resources: {memory: 1Gi, vcores: 1}}
