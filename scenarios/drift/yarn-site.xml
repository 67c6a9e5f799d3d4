<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>262144</value></property>
  <property><name>yarn.scheduler.maximum-allocation-vcores</name><value>64</value></property>
  <property><name>yarn.node-labels.enabled</name><value>true</value></property>
</configuration>
