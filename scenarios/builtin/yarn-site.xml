<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>262144</value></property>
  <property><name>yarn.scheduler.maximum-allocation-vcores</name><value>64</value></property>
  <property><name>yarn.node-labels.enabled</name><value>true</value></property>
  <property><name>yarn.resourcemanager.scheduler.monitor.enable</name><value>true</value></property>
  <property><name>yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval</name><value>1000</value></property>
  <property><name>yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill</name><value>2000</value></property>
  <property><name>yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round</name><value>0.5</value></property>
  <property><name>yarn.resourcemanager.monitor.capacity.preemption.natural_termination_factor</name><value>1</value></property>
</configuration>
