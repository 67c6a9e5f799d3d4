<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.user-limit-factor</name><value>-1</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>prod,research,sandbox</value></property>
  <property><name>yarn.scheduler.capacity.root.accessible-node-labels.a100.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.queues</name><value>etl,serve</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.capacity</name><value>60</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.accessible-node-labels.a100.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.etl.capacity</name><value>70</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.serve.capacity</name><value>30</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.serve.accessible-node-labels.a100.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.research.queues</name><value>notebooks,train</value></property>
  <property><name>yarn.scheduler.capacity.root.research.capacity</name><value>35</value></property>
  <property><name>yarn.scheduler.capacity.root.research.accessible-node-labels.a100.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.research.notebooks.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.research.notebooks.accessible-node-labels.a100.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.research.train.capacity</name><value>60</value></property>
  <property><name>yarn.scheduler.capacity.root.research.train.accessible-node-labels.a100.capacity</name><value>75</value></property>
  <property><name>yarn.scheduler.capacity.root.sandbox.capacity</name><value>5</value></property>
  <property><name>yarn.scheduler.capacity.root.sandbox.maximum-capacity</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.etl.accessible-node-labels</name><value> </value></property>
</configuration>
