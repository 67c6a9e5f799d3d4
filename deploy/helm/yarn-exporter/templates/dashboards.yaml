{{- if .Values.dashboards.enabled }}
{{- range $path, $_ := .Files.Glob "_dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "yarn-exporter.name" $ }}-{{ base $path | trimPrefix "yarn-" | trimSuffix ".json" }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- merge (include "yarn-exporter.labels" $ | fromYaml) $.Values.dashboards.labels | toYaml | nindent 4 }}
  {{- with $.Values.dashboards.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{ base $path }}: {{ $.Files.Get $path | toJson }}
{{- else }}
{{- fail "the chart's _dashboards link leads nowhere: install from a whole checkout, or from the package of `make chart`" }}
{{- end }}
{{- end }}
