<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>batch,urgent</value></property>
  <property><name>yarn.scheduler.capacity.root.accessible-node-labels.a100.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.accessible-node-labels</name><value>a100</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.accessible-node-labels.a100.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.urgent.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.urgent.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.urgent.accessible-node-labels</name><value>a100</value></property>
  <property><name>yarn.scheduler.capacity.root.urgent.accessible-node-labels.a100.capacity</name><value>50</value></property>
</configuration>
