package hadoopconf

import "strings"

// Trim removes what Java's trim does, which leaves a no-break space in place.
func Trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}

// CommaList splits at commas, and drops what is blank.
func CommaList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		item = Trim(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// FirstSet returns the first property that is set, or else the last.
func FirstSet(candidates ...Property) Property {
	for _, p := range candidates {
		if p.IsSet() {
			return p
		}
	}
	return candidates[len(candidates)-1]
}

// ParseBool reads a value as Configuration.getBoolean does. The second result is false if it is neither true nor false.
func ParseBool(text string) (value, ok bool) {
	word := strings.ToLower(Trim(text))
	return word == "true", word == "true" || word == "false"
}
