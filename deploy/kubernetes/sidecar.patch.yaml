# Adds the exporter to the pods of a ResourceManager's StatefulSet or Deployment. Set the image first.
# A JSON patch appends, so the ResourceManager stays the container that kubectl logs and exec choose.
- op: add
  path: /spec/template/spec/containers/-
  value:
    name: yarn-exporter
    image: registry.example.com/yarn_exporter:latest
    env:
      # Not localhost: without a bind-host, a ResourceManager listens only on the address that it was given.
      - name: POD_IP
        valueFrom:
          fieldRef: {fieldPath: status.podIP}
      - name: YARN_EXPORTER_YARN_URL
        value: http://$(POD_IP):8088
    ports:
      - name: yarn-metrics
        containerPort: 9459
    # It has no probes, because a failed one would take the ResourceManager out of service too.
    resources:
      requests: {cpu: 50m, memory: 64Mi}
      limits: {memory: 256Mi}
    securityContext:
      runAsNonRoot: true
      runAsUser: 65534
      runAsGroup: 65534
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      seccompProfile: {type: RuntimeDefault}
