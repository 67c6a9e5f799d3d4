#!/usr/bin/env bash
# Runs an exporter, Prometheus and Alertmanager on loopback until interrupted, for `make stack`. Nothing is kept.
# Usage: [YARN_URL=http://rm:8088] stack.sh EXPORTER_BINARY
set -euo pipefail

exporter_address=127.0.0.1:${EXPORTER_PORT:-9459}
prometheus_address=127.0.0.1:${PROMETHEUS_PORT:-9090}
alertmanager_address=127.0.0.1:${ALERTMANAGER_PORT:-9093}
alerts=$(cd "$(dirname "$0")/../alerts" && pwd)

fail() {
	echo "stack: $1" >&2
	exit 1
}

prometheus=$(command -v prometheus) || fail "prometheus is not on PATH"
# The second is Debian's name for it.
alertmanager=$(command -v alertmanager || command -v prometheus-alertmanager) || fail "alertmanager is not on PATH"

data=$(mktemp -d)
names=()
pids=()

stop() {
	kill "${pids[@]}" 2>/dev/null || true
	wait
	rm -rf "$data"
}
trap stop EXIT
trap 'exit 0' INT TERM HUP

start() {
	local name=$1
	shift
	"$@" >"$data/$name.log" 2>&1 &
	names+=("$name")
	pids+=($!)
}

ln -s "$alerts" "$data/alerts"
cat >"$data/prometheus.yml" <<EOF
global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts/*.rules.yml]
alerting:
  alertmanagers:
    - static_configs:
        - targets: [$alertmanager_address]
scrape_configs:
  - job_name: yarn
    static_configs:
      - targets: [$exporter_address]
        labels: {cluster: local}
EOF

if [[ -n ${YARN_URL-} ]]; then
	start exporter env YARN_EXPORTER_YARN_URL="$YARN_URL" "$1" --web.listen-address="$exporter_address"
else
	start exporter "$1" simulate --web.listen-address="$exporter_address"
fi
start prometheus "$prometheus" --config.file="$data/prometheus.yml" --storage.tsdb.path="$data/prometheus" \
	--web.listen-address="$prometheus_address" --web.external-url="http://$prometheus_address"
start alertmanager "$alertmanager" --config.file="$alerts/alertmanager.yml" --storage.path="$data/alertmanager" \
	--web.listen-address="$alertmanager_address" --web.external-url="http://$alertmanager_address" --cluster.listen-address=

cat <<EOF
Exporter      http://$exporter_address
Prometheus    http://$prometheus_address
Alertmanager  http://$alertmanager_address
Logs are in $data. Ctrl-C stops all three.
EOF

# Polled, because the bash of macOS has no `wait -n`.
while sleep 1; do
	for i in "${!pids[@]}"; do
		if ! kill -0 "${pids[i]}" 2>/dev/null; then
			tail "$data/${names[i]}.log" >&2
			fail "${names[i]} ended. If its port is taken, set EXPORTER_PORT, PROMETHEUS_PORT or ALERTMANAGER_PORT."
		fi
	done
done
