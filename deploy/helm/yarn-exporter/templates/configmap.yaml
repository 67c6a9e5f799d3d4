{{- with include "yarn-exporter.files" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "yarn-exporter.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "yarn-exporter.labels" $ | nindent 4 }}
data: {{- trim . | nindent 2 }}
{{- end }}
