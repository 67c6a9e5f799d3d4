<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,serve,train</value></property>
  <!-- Notebooks, and whatever names no queue. -->
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>50</value></property>
  <!-- Customers wait for this one. -->
  <property><name>yarn.scheduler.capacity.root.serve.capacity</name><value>25</value></property>
  <!-- Agreed when training was one person's experiment. -->
  <property><name>yarn.scheduler.capacity.root.train.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.train.maximum-capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.train.user-limit-factor</name><value>4</value></property>
</configuration>
