<?xml version="1.0"?>
<configuration>
  <property><name>yarn.resource-types</name><value>yarn.io/gpu,example.com/scratch.ssd</value></property>
  <property><name>yarn.resource-types.example.com/scratch.ssd.units</name><value>Gi</value></property>
</configuration>
