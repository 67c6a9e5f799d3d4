<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>262144</value></property>
  <property><name>yarn.scheduler.maximum-allocation-vcores</name><value>64</value></property>
  <property><name>yarn.resourcemanager.ha.enabled</name><value>true</value></property>
  <property><name>yarn.resourcemanager.ha.rm-ids</name><value>rm1,rm2</value></property>
  <property><name>yarn.resourcemanager.ha.id</name><value>rm1</value></property>
  <property><name>yarn.resourcemanager.ha.automatic-failover.enabled</name><value>false</value></property>
  <property><name>yarn.resourcemanager.cluster-id</name><value>lab</value></property>
</configuration>
