- name: one of a pair is down
  at: 15m
  quiet_at: 9m
  series:
    up{job="yarn", instance="rm1:9459"}: 0x15
    up{job="yarn", instance="rm2:9459"}: 1x15
  fires:
    - labels: {instance: 'rm1:9459', job: yarn}
      says: 'rm1:9459 cannot be scraped.'

- name: a restart, and a target of another job
  at: 15m
  series:
    up{job="yarn", instance="rm1:9459"}: 1x10 0x4
    up{job="node", instance="rm2:9459"}: 0x15
