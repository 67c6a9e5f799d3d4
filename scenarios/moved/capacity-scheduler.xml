<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>p,o</value></property>
  <property><name>yarn.scheduler.capacity.root.o.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.o.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.p.queues</name><value>a,b</value></property>
  <property><name>yarn.scheduler.capacity.root.p.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.p.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.p.a.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.p.a.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.p.b.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.p.b.user-limit-factor</name><value>100</value></property>
</configuration>
