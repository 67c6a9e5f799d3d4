// Package churn scrapes real ResourceManagers while seeded random work runs on them, and checks each scrape against
// the scheduler's own objects. See docs/reference/accuracy.md.
package churn
