.DEFAULT_GOAL := build
.PHONY: build test test-race test-dashboards test-integration test-prometheus-3 lint generate record fuzz bench bench-cost bench-dashboards bench-gpu bench-report real-bill bench-plan predictions suggestions soak advice churn

build:
	CGO_ENABLED=0 go build -ldflags '$(GO_LDFLAGS)' -o yarn_exporter ./cmd/yarn_exporter

test:
	go test ./...

# The readers of files start no goroutine, and their tests of large inputs take minutes under the detector.
test-race:
	go test -race $$(go list ./... | grep -Ev '/(internal/conf/.*|internal/sim/scenario|test/(compat|docs|verdict))$$')

# The generator is a module of its own, which keeps Grafana's SDK out of the exporter's dependencies.
test-dashboards:
	go -C dashboards/generator test ./...

# These start real ResourceManagers and other programs: see docs/dev/testing.md.
test-integration:
	go test -tags integration -p 2 -timeout 20m ./test/... ./internal/limits/entitlement
	go test -tags integration -timeout 10m ./test/bench -short -run '^$$' -bench . -benchtime 1x

# Runs the rules' tests with Prometheus 3 as the current release.
test-prometheus-3:
	test -x .cache/prometheus-3/promtool-current || .ci/engines forky .cache/prometheus-3
	PATH="$(CURDIR)/.cache/prometheus-3:$$PATH" go test -tags integration -count 1 -timeout 20m ./test/monitoring -run 'OnItsCases|RecordsRight|HoursOfTrouble|KeepsItsTime'

lint:
	test -z "$$(gofmt -l .)" || { gofmt -d .; exit 1; }
	go vet -tags integration ./...
	go -C dashboards/generator vet ./...
	go -C test/bench/backfill vet ./...
	golangci-lint run
	cd dashboards/generator && golangci-lint run
	cd test/bench/backfill && golangci-lint run

# Rewrites the golden files and the generated docs.
generate:
	go test ./collector ./cmd/yarn_exporter ./internal/rules -run 'Golden|PageIsCurrent|ExamplesAreCurrent' -update

# Records testdata/recorded again, from real ResourceManagers.
record:
	go run ./test/lab/cmd/lab record

# By default Go spends up to a minute shrinking each new input, which leaves a target with large seeds no time to explore.
FUZZTIME ?= 10m
fuzz:
	@for file in $$(grep -rl --include='*_test.go' '^func Fuzz' .); do \
		for target in $$(sed -n 's/^func \(Fuzz[[:alnum:]_]*\)(.*/\1/p' $$file); do \
			echo "== $$target in $$file"; \
			go -C $$(dirname $$file) test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x || exit 1; \
		done; \
	done

# BENCHFLAGS can name peers and a recording: see docs/dev/testing.md.
bench:
	go test -tags integration -timeout 2h ./test/bench -v -run '^$$' -bench 'Growth|Live|Crowd|Stalled|Small' -benchtime 8x $(BENCHFLAGS)

# Measures the rules, the whole set-up and one scrape. It needs an idle machine with 16 GB.
# PEER is another exporter's command: see docs/dev/testing.md.
bench-cost:
	go test -tags integration -timeout 2h ./test/bench -v -run '^$$' -bench 'Prometheus|SetUp|Motion' -benchtime 10x $${PEER:+-peer "peer=$$PEER"} $(BENCHFLAGS)

bench-dashboards:
	go test -tags integration -timeout 1h ./test/bench -v -run '^$$' -bench Dashboards -benchtime 1x $(BENCHFLAGS)

bench-gpu:
	go test ./test/gpu -run '^$$' -bench ThousandNodes -benchtime 1x

bench-report:
	go test -tags integration -timeout 30m ./test/accounting -v -run '^$$' -bench . -benchtime 1x

# Bills a dozen jobs on real NodeManagers, and compares that with their logs.
real-bill:
	go test -tags integration -timeout 30m ./test/accounting -run BillOfRealJobs -v -real-bill

churn:
	go test -tags integration -timeout 30m ./test/churn -run TestChurn -v -parallel 4 -scrapes 1000 $(CHURN_FLAGS)

bench-plan:
	go test -tags integration -timeout 30m ./test/plan -v -run '^$$' -bench . -benchtime 1x

# TRACES is an absolute pattern of GPU traces: see docs/dev/measurements.md. Without it, predictions makes up its jobs.
predictions:
	go test -tags integration -timeout 45m ./test/plan -v -run Prediction -seeds 10 -traces '$(TRACES)'

suggestions:
	go test -tags integration -timeout 30m ./test/plan -v -run Suggestion -traces '$(TRACES)'

soak:
	go test -tags integration -timeout 30m ./test/bench -run Soak -v -soak 20m

# Explains 50 seeded random waits on real ResourceManagers, and applies the advice.
advice:
	go test -tags integration -timeout 40m ./test/waits -run '^Test(Fair|.*Calculator|CuresBesidePreemption)$$/random' -v -waits 50

include deploy/deploy.mk
