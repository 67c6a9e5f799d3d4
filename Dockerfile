FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY . .
# `make image` passes the first two, since the build's context has no .git.
ARG VERSION=0.0.0+unknown
ARG REVISION=unknown
ARG TARGETARCH
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    make -f deploy/deploy.mk "binary-$TARGETARCH" && mv "dist/linux-$TARGETARCH/yarn_exporter" /

FROM scratch
LABEL org.opencontainers.image.title="yarn_exporter" \
      org.opencontainers.image.description="Prometheus exporter for the queues of Apache Hadoop YARN" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /yarn_exporter /bin/
COPY LICENSE /
# Numeric, so that Kubernetes can tell that it is not root.
USER 65534:65534
EXPOSE 9459
ENTRYPOINT ["/bin/yarn_exporter"]
