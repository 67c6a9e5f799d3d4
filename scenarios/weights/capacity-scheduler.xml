<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>prod,users</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.capacity</name><value>6w</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.users.capacity</name><value>2w</value></property>
  <property><name>yarn.scheduler.capacity.root.users.maximum-capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.users.auto-queue-creation-v2.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.users.auto-queue-creation-v2.leaf-template.capacity</name><value>3w</value></property>
  <property><name>yarn.scheduler.capacity.root.users.auto-queue-creation-v2.leaf-template.maximum-capacity</name><value>50</value></property>
</configuration>
