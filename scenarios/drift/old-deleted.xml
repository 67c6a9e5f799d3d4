<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>main</value></property>
  <property><name>yarn.scheduler.capacity.root.accessible-node-labels.a100.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.main.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.main.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.main.accessible-node-labels</name><value>a100</value></property>
  <property><name>yarn.scheduler.capacity.root.main.accessible-node-labels.a100.capacity</name><value>100</value></property>
</configuration>
