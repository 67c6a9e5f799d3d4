package hadoopconf

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Reader turns properties into typed values as Configuration's getters do, and collects what is wrong with them.
type Reader struct {
	*Properties
	*Problems
	// Home is the file in which a key that is not set belongs.
	Home string
	// Asked notes the keys that were read, unless it is nil.
	Asked map[string]bool
}

// Read returns a property with its variables expanded.
func (r Reader) Read(key string) Property {
	property, err := r.Get(key)
	if !property.IsSet() {
		return Property{Key: key, File: r.Path(r.Home)}
	}
	if r.Asked != nil {
		r.Asked[key] = true
	}
	if err != nil {
		r.Refuse(property, "bad-variable", fmt.Sprintf("The value cannot be expanded: %v.", err),
			"Write the value out.")
	}
	return property
}

// Float reads a number of 32 bits.
func (r Reader) Float(p Property, fallback float32) float32 {
	return float32(r.Real(p, float64(fallback), 32))
}

// Real reads a number of 32 or 64 bits.
func (r Reader) Real(p Property, fallback float64, bits int) float64 {
	if !p.IsSet() {
		return fallback
	}
	number, ok := ParseReal(p.Value, bits)
	if !ok {
		r.BadNumber(p, "a number", "Write a plain number with a decimal point, such as 12.5, and no percent sign.")
		return fallback
	}
	return number
}

// Integer reads a decimal or hexadecimal number of 32 or 64 bits.
func (r Reader) Integer(p Property, fallback int64, bits int) int64 {
	if !p.IsSet() {
		return fallback
	}
	digits, base := strings.ToLower(Trim(p.Value)), 10
	if strings.HasPrefix(strings.TrimPrefix(digits, "-"), "0x") {
		digits, base = strings.Replace(digits, "0x", "", 1), 16
	}
	number, err := strconv.ParseInt(digits, base, bits)
	if err != nil {
		r.BadNumber(p, fmt.Sprintf("a whole number of %d bits", bits), "Write digits only, with no unit or separator.")
		return fallback
	}
	return number
}

// BadNumber refuses a value that is not what is wanted.
func (r Reader) BadNumber(p Property, want, fix string) {
	if start, end, found := FirstVariable(p.Value); found {
		fix = fmt.Sprintf("Define %s. If the ResourceManager takes it from its environment or JVM options, they are "+
			"not visible from here.", p.Value[start:end])
	}
	r.Refuse(p, "bad-number", fmt.Sprintf("%q is not %s.", p.Value, want), fix)
}

// ParseReal takes what Java takes: padding, a final f or d, and infinity by its full name only.
func ParseReal(text string, bits int) (float64, bool) {
	text = Trim(text)
	switch text {
	case "NaN":
		return math.NaN(), true
	case "Infinity", "+Infinity":
		return math.Inf(1), true
	case "-Infinity":
		return math.Inf(-1), true
	}
	if strings.ContainsAny(text, "_nN") {
		return 0, false
	}
	if last := len(text) - 1; last > 0 && strings.ContainsRune("fFdD", rune(text[last])) {
		text = text[:last]
	}
	number, err := strconv.ParseFloat(text, bits)
	return number, err == nil || errors.Is(err, strconv.ErrRange)
}

// TrimmedList splits at commas and line breaks, and keeps a blank item unless it is at the end.
func TrimmedList(text string) []string {
	items := regexp.MustCompile(`\s*[,\n]\s*`).Split(Trim(text), -1)
	for len(items) > 0 && items[len(items)-1] == "" {
		items = items[:len(items)-1]
	}
	return items
}

// Boolean reads true or false, and warns of anything else.
func (r Reader) Boolean(p Property, fallback bool) bool {
	if value, ok := ParseBool(p.Value); ok {
		return value
	}
	if Trim(p.Value) != "" {
		r.Warn(p, "ignored-value", fmt.Sprintf("%q is neither true nor false, so Hadoop ignores it.", p.Value),
			"Write true or false.")
	}
	return fallback
}

// PlainInteger reads as Integer.parseInt and Long.parseLong do, which take neither padding nor hexadecimal.
func (r Reader) PlainInteger(p Property, fallback int64, bits int) int64 {
	if !p.IsSet() {
		return fallback
	}
	number, err := strconv.ParseInt(p.Value, 10, bits)
	if err != nil {
		r.BadNumber(p, fmt.Sprintf("a whole number of %d bits", bits), "Write digits only, with no space around them.")
		return fallback
	}
	return number
}

// UnknownClass reports a value that is none of Hadoop's own choices. Only a class of another maker can still exist.
func (r Reader) UnknownClass(p Property, choices string) {
	class := p.Value
	// The load simulator's schedulers come in a jar of their own.
	inHadoop := strings.HasPrefix(class, "org.apache.hadoop.") && !strings.HasPrefix(class, "org.apache.hadoop.yarn.sls.")
	switch {
	case Trim(class) != class:
		r.Refuse(p, "unknown-class", fmt.Sprintf("Hadoop does not trim this setting, and finds no class %q.", class),
			"Remove the spaces and line breaks around the name.")
	case inHadoop || !regexp.MustCompile(`^[\pL_][\pL\w$]*(\.[\pL_][\pL\w$]*)+$`).MatchString(class):
		r.Refuse(p, "unknown-class", fmt.Sprintf("Hadoop has no %q for this setting.", class), "Use "+choices+".")
	default:
		r.Warn(p, "unknown-class",
			class+" is not part of Hadoop. The ResourceManager starts only if it is on its class path.",
			"Make sure that it is, or use "+choices+".")
		r.Skip("The class " + class + ", and the settings that it reads.")
	}
}
