- name: Hadoop forgot some before they were read
  at: 80m
  quiet_at: 74m
  series:
    yarn_accounting_missed_applications_total{instance="rm1:9459", reason="evicted"}: 0x59 7x10 7x10
  fires:
    - labels: {instance: 'rm1:9459', problem: applications_missed}
      says: 'rm1:9459 could not count about 7 application(s) of the last hour in full.'

- name: that was long ago
  at: 70m
  series:
    yarn_accounting_missed_applications_total{reason="evicted"}: 7x70

- name: 'GPU readings: a node fails, and then gives up'
  at: 50m
  quiet_at: 44m
  series:
    yarn_gpu_node_info{instance="rm1:9459", node="gpu1:8041", partition="a100", state="failing"}: 1x34 stale
    yarn_gpu_node_info{instance="rm1:9459", node="gpu1:8041", partition="a100", state="given_up"}: _x35 1x15
    yarn_gpu_node_info{instance="rm1:9459", node="gpu2:8041", partition="a100", state="answering"}: 1x50
  fires:
    - labels: {partition: a100, instance: 'rm1:9459', problem: gpu_readings}
      says: 'rm1:9459 gets no GPU readings from 1 node(s) of partition a100.'

- name: 'GPU readings: spot nodes die one after the other'
  at: 50m
  series:
    yarn_gpu_node_info{node="gpu1:8041", partition="a100", state="failing"}: 1x19 stale
    yarn_gpu_node_info{node="gpu2:8041", partition="a100", state="failing"}: _x15 1x19 stale
    yarn_gpu_node_info{node="gpu3:8041", partition="a100", state="failing"}: _x31 1x19

- name: a collector, the ledger and the policy file fail, and applications are hidden
  at: 20m
  quiet_at: 14m
  series:
    yarn_exporter_problem_info{instance="rm1:9459", problem="collector", collector="queues"}: 1x20
    yarn_exporter_problem_info{instance="rm1:9459", problem="ledger"}: 1x20
    yarn_exporter_problem_info{instance="rm1:9459", problem="policy_file"}: 1x20
    yarn_exporter_problem_info{instance="rm1:9459", problem="applications_hidden"}: 1x20
  fires:
    - labels: {instance: 'rm1:9459', problem: collector, collector: queues}
      says: 'rm1:9459 fails in its queues collector, so alerts on those series cannot fire.'
    - labels: {instance: 'rm1:9459', problem: ledger}
      says: 'rm1:9459 does not keep its ledger, so reports will lack usage.'
    - labels: {instance: 'rm1:9459', problem: policy_file}
      says: 'rm1:9459 goes on with the last good policy file, and would not start again with this one.'
    - labels: {instance: 'rm1:9459', problem: applications_hidden}
      says: 'rm1:9459 may not view some applications, so their usage is not counted.'

- name: a few scrapes fail
  at: 20m
  series:
    yarn_exporter_problem_info{instance="rm1:9459", problem="collector", collector="queues"}: 1x5 stale _x9 1x4
