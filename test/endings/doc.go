// Package endings checks what is said of applications that have ended or are stuck, on replies of real ResourceManagers.
package endings
