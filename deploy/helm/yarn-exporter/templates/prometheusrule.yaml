{{- if .Values.prometheusRule.enabled }}
{{- $text := .Files.Get "_alerts/yarn.rules.yml" }}
{{- if not $text }}
{{- fail "the chart's _alerts link leads nowhere: install from a whole checkout, or from the package of `make chart`" }}
{{- end }}
{{- $shipped := (fromYaml $text).groups }}
{{- if .Values.prometheusRule.extraRules }}
{{- $shipped = concat $shipped (.Files.Get "_alerts/extra/ratios.rules.yml" | fromYaml).groups }}
{{- end }}

{{- $overrides := .Values.prometheusRule.alerts | default dict }}
{{- $unknown := keys $overrides | sortAlpha }}
{{- $groups := list }}
{{- range $group := $shipped }}
{{- $rules := list }}
{{- range $rule := $group.rules }}
{{- $override := dig ($rule.alert | default "") dict $overrides }}
{{- if $rule.alert }}
{{- $unknown = without $unknown $rule.alert }}
{{- include "yarn-exporter.override" (dict "rule" $rule "override" $override "text" $text) }}
{{- include "yarn-exporter.links" (dict "rule" $rule "links" $.Values.prometheusRule.links) }}
{{- end }}
{{- include "yarn-exporter.expression" (dict "rule" $rule "settings" $.Values.prometheusRule) }}
{{- if dig "enabled" true $override }}{{ $rules = append $rules $rule }}{{ end }}
{{- end }}
{{- if $rules }}{{ $groups = append $groups (set $group "rules" $rules) }}{{ end }}
{{- end }}
{{- if $unknown }}{{ fail (print "prometheusRule.alerts: there is no alert " (join ", " $unknown)) }}{{ end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "yarn-exporter.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "yarn-exporter.labels" . | fromYaml) .Values.prometheusRule.labels | toYaml | nindent 4 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
