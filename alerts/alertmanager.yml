# Routing and inhibition for the YARN alerts. Put your own pager and ticket system in the receivers.
route:
  receiver: tickets
  group_by: [cluster, alertname]
  group_wait: 1m
  group_interval: 5m
  repeat_interval: 24h
  routes:
    - matchers: [severity="critical"]
      receiver: pager
      repeat_interval: 4h

receivers:
  - name: pager
    webhook_configs:
      - url: http://127.0.0.1:5001/pager
  - name: tickets
    webhook_configs:
      - url: http://127.0.0.1:5001/tickets

# A cause has a shorter "for" than its effects, so it arrives first.
inhibit_rules:
  # With no exporter, no active ResourceManager or two of them, the rest is a consequence or cannot be trusted.
  - source_matchers: [alertname=~"YarnExporterAbsent|YarnNoActiveResourceManager|YarnMultipleActiveResourceManagers"]
    target_matchers: [alertname=~"Yarn.+"]
    equal: [cluster]

  # Lost nodes shrink every guarantee and maximum on their partition.
  - source_matchers: [alertname="YarnPartitionNodesDown"]
    target_matchers: [alertname=~"Yarn.+"]
    equal: [cluster, partition]

  - source_matchers: [alertname="YarnSchedulerStalled"]
    target_matchers:
      - alertname=~"YarnQueueStarved|YarnGPUsIdleWhileRequestsWait|YarnReservationStuck|YarnQueueAtMasterLimit|YarnQueueUsageUnusual|YarnResourceManagerEventBacklog"
    equal: [cluster]

  - source_matchers: [alertname=~"YarnNodesLost|YarnNodesUnhealthy|YarnPartitionOvercommitted"]
    target_matchers: [alertname="YarnQueueAboveMaximum"]
    equal: [cluster, partition]

  - source_matchers: [alertname="YarnQueueUsageWithoutGuarantee"]
    target_matchers: [alertname="YarnNonFinitePercentage"]
    equal: [cluster, queue]
