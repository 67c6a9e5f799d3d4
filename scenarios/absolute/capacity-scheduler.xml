<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>ml,cpu</value></property>
  <property><name>yarn.scheduler.capacity.root.cpu.capacity</name><value>[memory=65536,vcores=32]</value></property>
  <property><name>yarn.scheduler.capacity.root.cpu.maximum-capacity</name><value>[memory=98304,vcores=48]</value></property>
  <property><name>yarn.scheduler.capacity.root.cpu.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.queues</name><value>train,dev</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.capacity</name><value>[memory=32768,vcores=16,yarn.io/gpu=12]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.maximum-capacity</name><value>[memory=65536,vcores=32,yarn.io/gpu=14]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.dev.capacity</name><value>[memory=8192,vcores=8,yarn.io/gpu=2]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.dev.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.train.capacity</name><value>[memory=24576,vcores=8,yarn.io/gpu=10]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.train.maximum-capacity</name><value>[memory=49152,vcores=24,yarn.io/gpu=12]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.train.user-limit-factor</name><value>100</value></property>
</configuration>
