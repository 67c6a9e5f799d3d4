<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.legacy-queue-mode.enabled</name><value>false</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>ml,etl,adhoc</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.capacity</name><value>[memory=1w,vcores=1w,yarn.io/gpu=1w]</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>[memory=50%,vcores=2w,yarn.io/gpu=25%]</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.maximum-capacity</name><value>[memory=100%,vcores=75%,yarn.io/gpu=25%]</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.capacity</name><value>[memory=32768,vcores=25%,yarn.io/gpu=8]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.maximum-capacity</name><value>[memory=50%,vcores=32,yarn.io/gpu=12]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.user-limit-factor</name><value>100</value></property>
</configuration>
