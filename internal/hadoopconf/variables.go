package hadoopconf

import (
	"fmt"
	"strings"
)

const (
	// maxSubstitutions is Hadoop's own limit.
	maxSubstitutions = 20
	maxExpandedBytes = 1 << 20
)

// expand replaces ${name} as Hadoop does. It stops at the first variable that has no value.
func (p *properties) expand(text string) (string, error) {
	expanded := text
	for range maxSubstitutions {
		start, end, found := firstVariable(expanded)
		if !found {
			return expanded, nil
		}
		value, known := p.variable(expanded[start+len("${") : end-len("}")])
		if !known {
			return expanded, nil
		}
		if strings.Contains(value, expanded[start:end]) {
			return text, nil
		}
		if len(expanded)+len(value) > maxExpandedBytes {
			return text, fmt.Errorf("its variables expand past the limit of %d MiB", maxExpandedBytes>>20)
		}
		expanded = expanded[:start] + value + expanded[end:]
	}
	return text, fmt.Errorf("its variables refer to each other, or need %d substitutions or more", maxSubstitutions)
}

// firstVariable finds the first ${name} whose name is not empty and holds no space or dollar sign.
func firstVariable(text string) (start, end int, found bool) {
	for from := 0; ; from = start + len("${") {
		offset := strings.Index(text[from:], "${")
		if offset < 0 {
			return 0, 0, false
		}
		start = from + offset
		name := text[start+len("${"):]
		if length := strings.IndexAny(name, "} $"); length > 0 && name[length] == '}' {
			return start, start + length + len("${}"), true
		}
	}
}

func (p *properties) variable(name string) (string, bool) {
	if reference, ok := strings.CutPrefix(name, "env."); ok {
		variable, fallback, hasFallback := strings.Cut(reference, "-")
		emptyIsUnset := hasFallback && strings.HasSuffix(variable, ":")
		if emptyIsUnset {
			variable = strings.TrimSuffix(variable, ":")
		}
		if value, set := p.source.getenv(variable); set && (value != "" || !emptyIsUnset) {
			return value, true
		}
		if hasFallback {
			return fallback, true
		}
	}
	if property, set := p.values[name]; set {
		return property.Value, true
	}
	value, known := defaultValue(name)
	return value, known
}

// defaultValue knows the defaults from Hadoop's own jar that site files use as variables.
func defaultValue(key string) (string, bool) {
	switch key {
	case hostnameKey:
		return "0.0.0.0", true
	case minimumMemoryKey:
		return "1024", true
	case maximumMemoryKey:
		return "8192", true
	case minimumVCoresKey:
		return "1", true
	case maximumVCoresKey:
		return "4", true
	}
	return "", false
}
