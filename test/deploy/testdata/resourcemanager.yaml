apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: resourcemanager
spec:
  serviceName: resourcemanager
  selector:
    matchLabels: {app.kubernetes.io/component: resourcemanager}
  template:
    metadata:
      labels: {app.kubernetes.io/component: resourcemanager}
    spec:
      containers:
        - name: resourcemanager
          image: registry.example.com/hadoop:3.4.2
          args: [yarn, resourcemanager]
