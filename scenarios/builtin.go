// Package scenarios embeds the cluster that simulate plays by default. The other folders here are read from disk.
package scenarios

import (
	"embed"
	"io/fs"
)

//go:embed builtin
var files embed.FS

//go:embed builtin/policy.yml
var policy string

// BuiltinPolicy returns the policy file of the built-in cluster's made-up history.
func BuiltinPolicy() []byte { return []byte(policy) }

// Builtin returns the folder of the built-in cluster.
func Builtin() (fs.FS, error) { return fs.Sub(files, "builtin") }
