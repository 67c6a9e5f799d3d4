package hadoopconf

import "strings"

// Nearest returns the choice that a word is a likely misspelling of, or "" if there is none.
func Nearest(word string, choices ...string) string {
	const mostEdits = 3
	nearest, least := "", mostEdits+1
	for _, choice := range choices {
		if max(len(word)-len(choice), len(choice)-len(word)) > mostEdits {
			continue
		}
		edits := editDistance(strings.ToLower(word), strings.ToLower(choice))
		if edits < least && edits <= len(choice)/3 {
			nearest, least = choice, edits
		}
	}
	return nearest
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
