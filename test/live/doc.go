// Package live tests the built exporter against real ResourceManagers. Its tests need the integration tag.
package live
