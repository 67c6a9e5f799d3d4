# Routing and inhibition for the YARN alerts. Put your own pager and ticket system in the receivers.
route:
  receiver: tickets
  group_by: [cluster, alertname, team]
  group_wait: 1m
  group_interval: 5m
  repeat_interval: 24h
  routes:
    - matchers: [severity="critical"]
      receiver: pager
      repeat_interval: 4h
      continue: true
    # One route for each team of the policy file. It gets its queues' tickets, and a copy of their pages.
    - matchers: [team="research"]
      receiver: research
    # A ticket with no team, or whose team has no route, goes to the receiver at the top.

receivers:
  - name: pager
    webhook_configs:
      - url: http://127.0.0.1:5001/pager
  - name: tickets
    webhook_configs:
      - url: http://127.0.0.1:5001/tickets
  - name: research
    webhook_configs:
      - url: http://127.0.0.1:5001/research

# A cause has a shorter "for" than its effects, so it arrives first.
inhibit_rules:
  # With no exporter, no active ResourceManager or two of them, the rest is a consequence or cannot be trusted.
  - source_matchers: [alertname=~"YarnExporterAbsent|YarnNoActiveResourceManager|YarnMultipleActiveResourceManagers"]
    target_matchers: [alertname=~"Yarn.+"]
    equal: [cluster]

  - source_matchers: [alertname=~"YarnResourceManagerHeapExhausted|YarnResourceManagerRestarting"]
    target_matchers: [alertname=~"YarnSchedulerStalled|YarnResourceManagerEventBacklog|YarnResourceManagerDown"]
    equal: [cluster]

  - source_matchers: [alertname=~"YarnResourceManagerHeapExhausted|YarnResourceManagerRestarting"]
    target_matchers: [alertname="YarnExporterDegraded", problem="collector"]
    equal: [cluster]

  # Lost nodes shrink every guarantee and maximum on their partition.
  - source_matchers: [alertname="YarnPartitionNodesDown"]
    target_matchers: [alertname=~"Yarn.+"]
    equal: [cluster, partition]

  - source_matchers: [alertname="YarnPartitionNodesDown"]
    target_matchers: [alertname="YarnMostQueuesBlocked"]
    equal: [cluster]

  - source_matchers: [alertname="YarnSchedulerStalled"]
    target_matchers:
      - alertname=~"YarnMostQueuesBlocked|YarnCriticalQueueInTrouble|YarnCriticalQueueLate|YarnQueueStarved|YarnQueueMakesNoProgress|YarnQueueWaitObjectiveMissed|YarnGPUsIdleWhileRequestsWait|YarnQueueUsageUnusual|YarnResourceManagerEventBacklog"
    equal: [cluster]

  - source_matchers: [alertname="YarnAllQueuesStopped"]
    target_matchers: [alertname=~"YarnQueueRefusesApplications|YarnCriticalQueueInTrouble"]
    equal: [cluster]

  - source_matchers: [alertname="YarnMostQueuesFailing"]
    target_matchers: [alertname="YarnQueueApplicationsFailing"]
    equal: [cluster]

  # The team already has an alert that says why the work waits.
  - source_matchers: [alertname=~"YarnQueueDemandCanNeverStart|YarnQueueRequestCanNeverStart|YarnQueueStarved"]
    target_matchers: [alertname="YarnQueueMakesNoProgress"]
    equal: [cluster, queue, partition]

  - source_matchers: [alertname="YarnNodesMissing"]
    target_matchers: [alertname="YarnUsageAnomalous", condition=~"above_maximum|overcommitted"]
    equal: [cluster, partition]
