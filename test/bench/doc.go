// Package bench measures what the exporter costs its host and the ResourceManager, and soaks it. See docs/dev/measurements.md.
// It reads /proc, and needs the integration tag.
package bench
