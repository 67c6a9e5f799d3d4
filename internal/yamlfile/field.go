package yamlfile

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Field is a value of a file, with its line. T is a string, an encoding.TextUnmarshaler, or a struct, slice or map
// of Fields. In a struct, the tag required:"true" marks a key that must be given.
type Field[T any] struct {
	Value T
	// Line is 0 if the file does not give the value.
	Line int
}

// Given reports whether the file gives the value.
func (f Field[T]) Given() bool { return f.Line > 0 }

// Or returns the value, or a default if the file gives none.
func (f Field[T]) Or(fallback T) T {
	if f.Given() {
		return f.Value
	}
	return fallback
}

// IsZero lets omitempty leave a value out.
func (f Field[T]) IsZero() bool { return reflect.ValueOf(f.Value).IsZero() }

// MarshalYAML writes the value alone.
func (f Field[T]) MarshalYAML() (any, error) {
	if own, ok := any(f.Value).(yaml.Marshaler); ok {
		return own.MarshalYAML()
	}
	return f.Value, nil
}

// decodeFunc is the older of the library's two ways to decode a value, and the one that keeps KnownFields.
type decodeFunc = func(any) error

// UnmarshalYAML has the library decode the value, and puts its errors in the file's terms instead of Go's.
func (f *Field[T]) UnmarshalYAML(decode decodeFunc) error {
	node, kind := nodeOf(decode), reflect.TypeFor[T]().Kind()
	f.Line = node.Line
	node.Value = strings.TrimSpace(node.Value)
	blank := node.Kind == yaml.ScalarNode && node.Value == ""
	switch _, isText := any(&f.Value).(encoding.TextUnmarshaler); {
	case isText || kind == reflect.String:
		if node.Kind != yaml.ScalarNode || blank {
			return faultIn(node, "needs a single value")
		}
		if err := decode(&f.Value); err != nil {
			return faultIn(node, fmt.Sprintf("is %q: %v", node.Value, err))
		}
		return nil
	case blank && kind != reflect.Struct:
		return nil
	case kind == reflect.Slice && node.Kind != yaml.SequenceNode:
		return faultIn(node, "must be a list")
	case kind != reflect.Slice && node.Kind != yaml.MappingNode:
		return faultIn(node, "must be a mapping of keys to values")
	case kind == reflect.Struct:
		return checkKeys(node, decode(&f.Value), reflect.ValueOf(&f.Value).Elem())
	}
	return decode(&f.Value)
}

// checkKeys adds the known keys to the library's error for an unknown one, and finds required ones that are missing.
func checkKeys(node *yaml.Node, err error, decoded reflect.Value) error {
	var known []string
	for _, field := range reflect.VisibleFields(decoded.Type()) {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if key != "" {
			known = append(known, key)
		}
		if err == nil && field.Tag.Get("required") != "" && decoded.FieldByIndex(field.Index).IsZero() {
			return faultIn(node, fmt.Sprintf("needs %q", key))
		}
	}
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		if parts := regexp.MustCompile(`(?s)^line (\d+): field (.*) not found`).FindStringSubmatch(mismatch.Errors[0]); parts != nil {
			line, _ := strconv.Atoi(parts[1])
			return &fault{node, line, fmt.Sprintf("has the unknown key %q: use %s", parts[2], strings.Join(known, ", "))}
		}
	}
	return err
}

// nodeOf returns the node that a function would decode.
func nodeOf(decode decodeFunc) *yaml.Node {
	var catcher nodeCatcher
	_ = decode(&catcher) // The catcher takes any node.
	return catcher.node
}

type nodeCatcher struct{ node *yaml.Node }

func (c *nodeCatcher) UnmarshalYAML(node *yaml.Node) error {
	c.node = node
	return nil
}

// fault is an error at a line. If it has a subject, the text goes on from the subject's name.
type fault struct {
	subject *yaml.Node
	line    int
	text    string
}

func faultIn(subject *yaml.Node, text string) error { return &fault{subject, subject.Line, text} }

func (f *fault) Error() string { return f.text }

func (f *fault) describe(root *yaml.Node, rootName string) string {
	if f.subject == nil {
		return f.text
	}
	return nameOf(f.subject, root, rootName) + " " + f.text
}

// nameOf looks for a node below one whose name is given, and names it by its key.
func nameOf(wanted, node *yaml.Node, name string) (found string) {
	if node == wanted {
		return name
	}
	for i := 0; i < len(node.Content) && found == ""; i++ {
		childName := "an entry of " + name
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			childName = strconv.Quote(node.Content[i-1].Value)
		}
		found = nameOf(wanted, node.Content[i], childName)
	}
	return found
}
