// Package bench measures what the exporter costs its host and the ResourceManager, and soaks it. See docs/performance.md.
// It reads /proc, and needs the integration tag.
package bench
