// Package churn scrapes real ResourceManagers while seeded random work runs on them, and checks each scrape against
// the applications' own accounts. See docs/reference/accuracy.md.
package churn
