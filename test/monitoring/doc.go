// Package monitoring tests the rules, the Alertmanager example, the dashboards and the queries in the docs.
// See docs/guide/alerts.md.
package monitoring
