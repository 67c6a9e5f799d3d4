<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>262144</value></property>
  <property><name>yarn.scheduler.maximum-allocation-vcores</name><value>64</value></property>
  <property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler</value></property>
  <property><name>yarn.node-labels.enabled</name><value>false</value></property>
  <property><name>yarn.scheduler.fair.update-interval-ms</name><value>100</value></property>
</configuration>
