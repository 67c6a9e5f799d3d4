- name: both sidecars are down
  at: 20m
  quiet_at: 4m
  series:
    up{job="yarn", instance="rm1:9459"}: 0x20
    up{job="yarn", instance="rm2:9459"}: 0x20
  fires:
    - labels: {job: yarn}
      says: No exporter of this cluster can be scraped, so no other YARN alert can fire.

- name: the targets vanish from service discovery
  at: 20m
  series:
    up{job="yarn", instance="rm1:9459"}: 1x5 stale
  fires:
    - labels: {job: yarn}
      says: No exporter of this cluster can be scraped, so no other YARN alert can fire.

- name: there is no such job
  at: 10m
  fires:
    - labels: {job: yarn}
      says: No exporter of this cluster can be scraped, so no other YARN alert can fire.

- name: one sidecar is left
  at: 20m
  series:
    up{job="yarn", instance="rm1:9459"}: 0x20
    up{job="yarn", instance="rm2:9459"}: 1x20
