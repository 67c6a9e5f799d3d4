{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "yarn-exporter.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "yarn-exporter.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "yarn-exporter.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval }}
      scrapeTimeout: {{ .Values.serviceMonitor.scrapeTimeout }}
      {{- with .Values.web.tlsSecret }}
      scheme: https
      tlsConfig:
        serverName: {{ include "yarn-exporter.name" $ }}.{{ $.Release.Namespace }}.svc
        ca:
          secret:
            name: {{ quote . }}
            key: ca.crt
      {{- end }}
      # The rules and dashboards look for job "yarn", and tell clusters apart by this label.
      relabelings:
        - action: replace
          targetLabel: job
          replacement: yarn
        - action: replace
          targetLabel: cluster
          replacement: {{ .Values.serviceMonitor.cluster | default .Release.Name | toString | replace "$" "$$" | quote }}
{{- end }}
