<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>a1,tiny,main</value></property>
  <property><name>yarn.scheduler.capacity.root.accessible-node-labels.y.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.a1.capacity</name><value>0</value></property>
  <property><name>yarn.scheduler.capacity.root.a1.accessible-node-labels</name><value>y</value></property>
  <property><name>yarn.scheduler.capacity.root.a1.accessible-node-labels.y.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.a1.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.a1.maximum-applications</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.main.capacity</name><value>99.999</value></property>
  <property><name>yarn.scheduler.capacity.root.tiny.capacity</name><value>0.001</value></property>
  <property><name>yarn.scheduler.capacity.root.tiny.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.tiny.maximum-applications</name><value>100</value></property>
</configuration>
