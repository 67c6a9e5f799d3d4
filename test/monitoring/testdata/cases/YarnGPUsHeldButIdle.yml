- name: an application sleeps on two, while others wait
  at: 90m
  quiet_at: 55m
  series:
    yarn_gpu_idle_holder_age_seconds{node="n1", uuid="GPU-0", queue="root.ml", partition="a100", application="application_1_0001"}: 0+60x90
    yarn_gpu_idle_holder_age_seconds{node="n1", uuid="GPU-1", queue="root.ml", partition="a100", application="application_1_0002"}: 0+60x90
    yarn_gpu_idle_holder_age_seconds{node="n1", uuid="GPU-2", queue="root.ml", partition="a100", application="application_1_0002"}: 0+60x90
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}: 8x90
  fires:
    - labels: {queue: root.ml, partition: a100}
      says: root.ml holds 3 GPU(s) on partition a100 that have been idle for an hour. The most, 2, are held by application_1_0002. Requests for 8 GPU(s) wait there.

- name: a failover and a moment of work do not start the hour again
  at: 90m
  series:
    yarn_gpu_idle_holder_age_seconds{node="n1", uuid="GPU-0", queue="root.ml", partition="a100"}: 0+60x39 stale _ 2520+60x19 stale 3780+60x27
  fires:
    - labels: {queue: root.ml, partition: a100}
      says: root.ml holds 1 GPU(s) on partition a100 that have been idle for an hour.

- name: Hadoop 3.5.0 gives only the queue
  at: 90m
  quiet_at: 55m
  series:
    yarn_condition{condition="idle_gpus", queue="root.ml", partition="a100", class="normal"}: 4x90
  fires:
    - labels: {queue: root.ml, partition: a100}
      says: root.ml holds 4 GPU(s) on partition a100 that have been idle for an hour.

- name: a start-up of 50 minutes
  at: 90m
  series:
    yarn_gpu_idle_holder_age_seconds{node="n1", uuid="GPU-0", queue="root.ml", partition="a100"}: 0+60x49 stale
    yarn_condition{condition="idle_gpus", queue="root.ml", partition="a100", class="normal"}: 1x49 stale
    yarn_conditions_complete: 1x90

- name: checkpoints take most of the time
  at: 90m
  series:
    yarn_gpu_idle_holder_age_seconds{node="n1", uuid="GPU-0", queue="root.ml", partition="a100"}: 9000x19 stale _x9 9000x19 stale _x9 9000x19 stale

- name: one application starts up after another, in a busy queue
  at: 90m
  series:
    yarn_gpu_idle_holder_age_seconds{node="n1", uuid="GPU-0", queue="root.ml", partition="a100"}: 0+60x44 0+60x45
