apiVersion: v1
kind: Service
metadata:
  name: {{ include "yarn-exporter.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "yarn-exporter.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector: {{- include "yarn-exporter.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: {{ .Values.service.port }}
      targetPort: metrics
