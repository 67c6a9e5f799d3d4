package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Multiply returns the replies of a Capacity cluster with all below root repeated, once for each given number.
// In copy N the top-level queues, nodes and applications have the prefix "cN-", and REST's amounts are N times the original's,
// so no two copies share a resource block unless it is zero.
func (rm *RM) Multiply(copies ...int) (map[string]string, error) {
	bodies := map[string]string{}
	for source, path := range map[string][]string{
		"scheduler": {"scheduler", "schedulerInfo", "queues", "queue"},
		"nodes":     {"nodes", "node"},
		"apps":      {"apps", "app"},
		"jmx":       {"beans"},
	} {
		whole := rm.Body(source)
		list := json.RawMessage(whole)
		for _, name := range path {
			var members map[string]json.RawMessage
			if err := json.Unmarshal(list, &members); err != nil {
				return nil, fmt.Errorf("%s: %w", source, err)
			}
			list = members[name]
		}
		var entries []json.RawMessage
		if err := json.Unmarshal(list, &entries); err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		before, after, _ := bytes.Cut(whole, list)
		bodies[source] = string(before) + "[" + strings.Join(multiplyEntries(source, entries, copies), ",") + "]" + string(after)
	}
	return bodies, nil
}

func multiplyEntries(source string, entries []json.RawMessage, copies []int) (result []string) {
	amount := regexp.MustCompile(`"(?:memory|vCores|value)":([1-9]\d{0,9})[,}]`)
	for _, entry := range entries {
		if source == "jmx" && !bytes.Contains(entry, []byte(",q1=")) {
			result = append(result, string(entry))
			continue
		}
		amounts := amount.FindAllSubmatchIndex(entry, -1)
		for _, n := range copies {
			var scaled []byte
			end := 0
			for _, match := range amounts {
				value, _ := strconv.Atoi(string(entry[match[2]:match[3]])) // The pattern only matches what fits.
				scaled, end = strconv.AppendInt(append(scaled, entry[end:match[2]]...), int64(value*n), 10), match[3]
			}
			prefix := fmt.Sprintf("c%d-", n)
			renamed := strings.NewReplacer(`"root.`, `"root.`+prefix, ",q1=", ",q1="+prefix, `"id":"`, `"id":"`+prefix).Replace(string(append(scaled, entry[end:]...)))
			result = append(result, strings.Replace(renamed, `"queueName":"`, `"queueName":"`+prefix, 1))
		}
	}
	return result
}
