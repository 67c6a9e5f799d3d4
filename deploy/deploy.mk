# Targets for building and trying out releases. Run them from the root of the repository.

# A semantic version that dpkg and rpm sort in order: v1.2.0 is 1.2.0, and its fourth successor 1.2.0+4.g1a2b3c4.
# With no tag, the commits are counted from 0.0.0.
ifndef VERSION
VERSION := $(shell { git describe --tags --match 'v[0-9]*' --long --dirty || \
		{ described=$$(git describe --always --exclude '*' --dirty) && echo "v0.0.0-$$(git rev-list --count HEAD)-g$$described"; } || \
		echo 0.0.0+unknown; } 2>/dev/null | \
	sed -E 's/^v//; s/-0-g[0-9a-f]+$$//; s/-([0-9]+)-(g[0-9a-f]+)/+\1.\2/; s/-dirty$$/.dirty/')
endif
ifndef REVISION
REVISION := $(shell git rev-parse HEAD 2>/dev/null || echo unknown)
endif
GO_LDFLAGS = -X github.com/prometheus/common/version.Version=$(VERSION) -X github.com/prometheus/common/version.Revision=$(REVISION)

DIST ?= dist
ARCHES ?= amd64 arm64
IMAGE ?= yarn_exporter:$(subst +,_,$(VERSION))

# What a release carries besides the binary. It keeps its paths, so that runbook_url and the links among the docs stay right.
SHIPPED = LICENSE $(wildcard README.md CHANGELOG.md alerts/*.yml alerts/extra/*.yml dashboards/*.json) docs deploy/prometheus \
	$(filter-out %.go,$(wildcard scenarios/*))

.PHONY: dist dist-clean chart image stack FORCE

dist: $(ARCHES:%=dist-%) ## Build binaries, tarballs, .deb and .rpm packages and their checksums
	cd "$(DIST)" && shasum=$$(command -v sha256sum || echo shasum -a 256) && $$shasum *.tar.gz *.deb *.rpm >SHA256SUMS

binary-%: FORCE
	CGO_ENABLED=0 GOOS=linux GOARCH=$* go build -trimpath -buildvcs=false -ldflags '-s -w $(GO_LDFLAGS)' \
		-o "$(DIST)/linux-$*/yarn_exporter" ./cmd/yarn_exporter

dist-%: binary-% dist-clean
	VERSION=$(VERSION) ARCH=$* deploy/package/assemble.sh "$(DIST)" $(SHIPPED)

dist-clean:
	rm -f "$(DIST)"/yarn_exporter-*.tar.gz "$(DIST)"/yarn-exporter_*.deb "$(DIST)"/yarn-exporter-*.rpm

chart: ## Package the Helm chart, with copies of the rules and dashboards
	helm package deploy/helm/yarn-exporter --version $(VERSION) --app-version $(VERSION) --destination "$(DIST)"

image: ## Build the container image
	docker build --build-arg VERSION=$(VERSION) --build-arg REVISION=$(REVISION) --tag $(IMAGE) .

stack: ## Run the exporter, Prometheus and Alertmanager on loopback, without Docker
	go build -buildvcs=false -ldflags '$(GO_LDFLAGS)' -o "$(DIST)/local/yarn_exporter" ./cmd/yarn_exporter
	exec deploy/stack.sh "$(DIST)/local/yarn_exporter"
