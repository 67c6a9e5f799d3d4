{{/* Changes an alert in place. It takes the rule, its entry in prometheusRule.alerts, and the text of all rules. */}}
{{- define "yarn-exporter.override" -}}
{{- $place := print "prometheusRule.alerts." .rule.alert }}
{{- if not (kindIs "map" .override) }}{{ fail (print $place " takes the keys enabled, for, severity and threshold") }}{{ end }}
{{- range $key, $value := .override }}
{{- if eq $key "enabled" }}
{{- if not (kindIs "bool" $value) }}{{ fail (print $place ".enabled is true or false") }}{{ end }}
{{- else if eq $key "for" }}
{{- $duration := "^(0|([0-9]+y)?([0-9]+w)?([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?)$" }}
{{- if not (regexFind $duration (toString $value)) }}{{ fail (print $place ".for is a time such as 90s or 1h30m, not " (quote $value)) }}{{ end }}
{{- $_ := set $.rule "for" (toString $value) }}
{{- else if eq $key "severity" }}
{{- $_ := set $.rule.labels "severity" (required (print $place ".severity is empty") $value | toString) }}
{{- else if eq $key "threshold" }}
{{- if not (contains (print "# threshold of " $.rule.alert) $.text) }}
{{- fail (print $place " has no threshold here: those of a queue are in the policy file") }}
{{- end }}
{{- if not (regexMatch "^[0-9]*[.]?[0-9]+(e[-+]?[0-9]+)?$" (toString $value)) }}{{ fail (print $place ".threshold is a number such as 0.25, not " (quote $value)) }}{{ end }}
{{- else }}
{{- fail (print $place " takes the keys enabled, for, severity and threshold, not " $key) }}
{{- end }}
{{- end }}
{{- end }}

{{/* Puts the bases of prometheusRule.links into an alert's annotations, in place. */}}
{{- define "yarn-exporter.links" -}}
{{- $shipped := dict "runbook" "docs/runbooks" "dashboard" "http://localhost:3000" "status" "http://localhost:9459" }}
{{- range $kind, $base := .links }}
{{- if not (hasKey $shipped $kind) }}{{ fail (print "prometheusRule.links takes the keys runbook, dashboard and status, not " $kind) }}{{ end }}
{{- $url := get $.rule.annotations (print $kind "_url") }}
{{- if and $base $url }}
{{- $_ := set $.rule.annotations (print $kind "_url") (replace (get $shipped $kind) (trimSuffix "/" $base) $url) }}
{{- end }}
{{- end }}
{{- end }}

{{/* Puts the job, the replicas' labels and the thresholds into a rule's expression, in place, as internal/rules does. */}}
{{- define "yarn-exporter.expression" -}}
{{- $expr := replace "job=\"yarn\"" (print "job=" (.settings.job | default "yarn" | quote)) .rule.expr }}
{{- range .settings.replicaLabels | default list | reverse }}
{{- if or (eq (toString .) "cluster") (not (regexMatch "^[a-zA-Z_][a-zA-Z0-9_]*$" (toString .))) }}
{{- fail (print "prometheusRule.replicaLabels takes the names of target labels other than cluster, not " (quote .)) }}
{{- end }}
{{- $expr = replace "without (instance, pod" (print "without (instance, pod, " .) $expr }}
{{- end }}
{{- range $alert, $override := .settings.alerts }}
{{- if and (kindIs "map" $override) (hasKey $override "threshold") }}
{{- $marker := print " # threshold of " $alert }}
{{- $expr = regexReplaceAllLiteral (print "[0-9.]+" $marker) $expr (print $override.threshold $marker) }}
{{- end }}
{{- end }}
{{- $_ := set .rule "expr" $expr }}
{{- end }}
