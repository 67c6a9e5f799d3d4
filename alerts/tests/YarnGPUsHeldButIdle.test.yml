rule_files: [../gpu.rules.yml]
evaluation_interval: 1m
tests:
  - name: two applications sleep beside one that trains, while others wait
    interval: 1m
    input_series:
      - series: yarn_gpu_node_info{node="n1", partition="a100", state="answering"}
        values: 1x90
      - series: yarn_queue_utilized_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0.96x90
      - series: yarn_queue_measured_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 4x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-0", application="application_1_0001", queue="root.ml"}
        values: 1x90
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-0"}
        values: 0x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-1", application="application_1_0002", queue="root.ml"}
        values: 1x90
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-1"}
        values: 0x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-2", application="application_1_0002", queue="root.ml"}
        values: 1x90
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-2"}
        values: 0.01x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-3", application="application_1_0003", queue="root.ml"}
        values: 1x90
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-3"}
        values: 0.95x90
      - series: yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}
        values: 8x90
    alert_rule_test:
      - {eval_time: 55m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}
      - eval_time: 90m
        alertname: YarnGPUsHeldButIdle
        exp_alerts:
          - exp_labels: {severity: warning, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue has held GPUs for an hour without using them.
              description: >-
                root.ml holds 3 GPU(s) on partition a100 that have been idle for an hour.
                The most, 2, are held by application_1_0002. Requests for 8 GPU(s) wait there.
              runbook_url: docs/runbooks/YarnGPUsHeldButIdle.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100

  - name: a failover and a moment of work do not start the hour again
    interval: 1m
    input_series:
      - series: yarn_gpu_node_info{node="n1", partition="a100", state="answering"}
        values: 1x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-0", application="application_1_0001", queue="root.ml"}
        values: 1x90
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-0"}
        values: 0x39 stale _ 0x19 0.8 0x28
    alert_rule_test:
      - {eval_time: 55m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}
      - eval_time: 90m
        alertname: YarnGPUsHeldButIdle
        exp_alerts:
          - exp_labels: {severity: warning, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue has held GPUs for an hour without using them.
              description: >-
                root.ml holds 1 GPU(s) on partition a100 that have been idle for an hour.
                The most, 1, are held by application_1_0001. No request for GPUs waits there.
              runbook_url: docs/runbooks/YarnGPUsHeldButIdle.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100

  - name: Hadoop 3.5.0 gives only the queue
    interval: 1m
    input_series:
      - series: yarn_queue_utilized_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x90
      - series: yarn_queue_measured_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 4x90
    alert_rule_test:
      - {eval_time: 55m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}
      - eval_time: 90m
        alertname: YarnGPUsHeldButIdle
        exp_alerts:
          - exp_labels: {severity: warning, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue has held GPUs for an hour without using them.
              description: >-
                root.ml holds 4 GPU(s) on partition a100 that have been idle for an hour.
                No one application is named. No request for GPUs waits there.
              runbook_url: docs/runbooks/YarnGPUsHeldButIdle.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100

  - name: Hadoop 3.5.0 with the per-application collector
    interval: 1m
    input_series:
      - series: yarn_queue_utilized_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x90
      - series: yarn_queue_measured_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 12x90
      - series: yarn_application_utilized_resources{application="application_1_0007", queue="root.ml", partition="a100", resource="yarn.io/gpu"}
        values: 0x90
      - series: yarn_application_measured_resources{application="application_1_0007", queue="root.ml", partition="a100", resource="yarn.io/gpu"}
        values: 4x90
    alert_rule_test:
      - {eval_time: 55m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}
      - eval_time: 90m
        alertname: YarnGPUsHeldButIdle
        exp_alerts:
          - exp_labels: {severity: warning, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue has held GPUs for an hour without using them.
              description: >-
                root.ml holds 4 GPU(s) on partition a100 that have been idle for an hour.
                The most, 4, are held by application_1_0007. No request for GPUs waits there.
              runbook_url: docs/runbooks/YarnGPUsHeldButIdle.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100

  - name: a start-up of 50 minutes
    interval: 1m
    input_series:
      - series: yarn_gpu_node_info{node="n1", partition="a100", state="answering"}
        values: 1x90
      - series: yarn_queue_utilized_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x49 0.9x40
      - series: yarn_queue_measured_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 1x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-0", application="application_1_0001", queue="root.ml"}
        values: 1x90
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-0"}
        values: 0x49 0.9x40
    alert_rule_test:
      - {eval_time: 60m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}
      - {eval_time: 90m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}

  - name: checkpoints take most of the time
    interval: 1m
    input_series:
      - series: yarn_gpu_node_info{node="n1", partition="a100", state="answering"}
        values: 1x90
      - series: yarn_queue_utilized_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x19 0.9x9 0x19 0.9x9 0x19 0.9x10
      - series: yarn_queue_measured_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 1x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-0", application="application_1_0001", queue="root.ml"}
        values: 1x90
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-0"}
        values: 0x19 0.9x9 0x19 0.9x9 0x19 0.9x10
    alert_rule_test:
      - {eval_time: 60m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}
      - {eval_time: 90m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}

  - name: one application starts up after another, in a busy queue
    interval: 1m
    input_series:
      - series: yarn_gpu_node_info{node="n1", partition="a100", state="answering"}
        values: 1x90
      - series: yarn_queue_utilized_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x90
      - series: yarn_queue_measured_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 10x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-0", application="application_1_0001", queue="root.ml"}
        values: 1x44 stale
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-0"}
        values: 0x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-0", application="application_1_0002", queue="root.ml"}
        values: _x45 1x45
    alert_rule_test:
      - {eval_time: 60m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}
      - {eval_time: 90m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}

  - name: the node stops answering
    interval: 1m
    input_series:
      - series: yarn_gpu_node_info{node="n1", partition="a100", state="answering"}
        values: 1x90
      - series: yarn_queue_utilized_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x29 stale
      - series: yarn_queue_measured_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 1x29 stale
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-0", application="application_1_0001", queue="root.ml"}
        values: 1x29 stale
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-0"}
        values: 0x29 stale
    alert_rule_test:
      - {eval_time: 60m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}
      - {eval_time: 90m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}

  - name: the work has begun
    interval: 1m
    input_series:
      - series: yarn_gpu_node_info{node="n1", partition="a100", state="answering"}
        values: 1x90
      - series: yarn_gpu_assignment_info{node="n1", uuid="GPU-0", application="application_1_0001", queue="root.ml"}
        values: 1x90
      - series: yarn_gpu_utilization_ratio{node="n1", uuid="GPU-0"}
        values: 0x84 0.9x5
    alert_rule_test:
      - {eval_time: 90m, alertname: YarnGPUsHeldButIdle, exp_alerts: []}
