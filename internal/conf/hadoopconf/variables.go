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

// The keys that bound a container. DefaultValue knows their defaults.
const (
	MinimumMemoryKey = "yarn.scheduler.minimum-allocation-mb"
	MaximumMemoryKey = "yarn.scheduler.maximum-allocation-mb"
	MinimumVCoresKey = "yarn.scheduler.minimum-allocation-vcores"
	MaximumVCoresKey = "yarn.scheduler.maximum-allocation-vcores"
)

type expansion struct {
	value string
	err   error
}

// expandAll limits what all variables add together, as many short values could each name a long one.
func (p *Properties) expandAll() error {
	p.expanded = map[string]expansion{}
	added := 0
	hasVariables := func(key string) bool { return strings.Contains(p.values[key].Value, "${") }
	for _, property := range p.Matching(hasVariables) {
		value, err := p.expand(property.Value, &added)
		if added > maxBytes {
			return fmt.Errorf("%s:%d: variables expand the configuration past the limit of %d MiB",
				property.File, property.Line, maxBytes>>20)
		}
		p.expanded[property.Key] = expansion{value, err}
	}
	return nil
}

// expand replaces ${name} as Configuration.substituteVars does, and counts the bytes that it puts in.
// It stops at the first variable that has no value.
func (p *Properties) expand(text string, added *int) (string, error) {
	expanded := text
	for range maxSubstitutions {
		start, end, found := FirstVariable(expanded)
		if !found {
			return expanded, nil
		}
		value, known := p.variable(expanded[start+len("${") : end-len("}")])
		if !known {
			return expanded, nil
		}
		*added += len(value)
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

// FirstVariable finds the first ${name} whose name is not empty and holds no space or dollar sign.
func FirstVariable(text string) (start, end int, found bool) {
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

func (p *Properties) variable(name string) (string, bool) {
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
	value, known := DefaultValue(name)
	return value, known
}

// DefaultValue knows the defaults from Hadoop's own jar that site files use as variables.
func DefaultValue(key string) (string, bool) {
	switch key {
	case hostnameKey:
		return "0.0.0.0", true
	case MinimumMemoryKey:
		return "1024", true
	case MaximumMemoryKey:
		return "8192", true
	case MinimumVCoresKey:
		return "1", true
	case MaximumVCoresKey:
		return "4", true
	}
	return "", false
}
