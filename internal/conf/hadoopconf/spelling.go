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

// editDistance counts two swapped neighbours as one edit.
func editDistance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			replaced := old[j]
			if a[i] != b[j] {
				replaced++
			}
			row[j+1] = min(replaced, row[j]+1, old[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
