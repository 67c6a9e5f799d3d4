package jsonstream

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Resource blocks, which are Hadoop's ResourceInfo objects, are nine tenths of a REST reply, and differ only in their
// numbers. So the stream is searched for them, and the tokenizer gets one short string in place of each: the number of
// its layout, and its own numbers. This needs no context, because with its bare quotes a block cannot be part of a string.
// BenchmarkResourceBlocks in package reply shows what it saves.
const (
	blockStart = `{"memory":`
	blockEnd   = `}]}}`
	// shortStart starts such a string. It spells one character in two ways, which no writer of JSON does,
	// so no name can be taken for it.
	shortStart = `"\u002F\/`

	// maxAttempts is how many blocks of a stream are examined for a new layout. A layout's number is one letter.
	maxAttempts    = 26
	maxBlockLength = 4 << 10
	maxInt64       = "9223372036854775807"

	headPattern  = `\{"memory":(\d+),"vCores":(\d+),"resourceInformations":\{"resourceInformation":\[`
	entryPattern = `\{(?:"attributes":\{\},)?(?:"m(?:ax|in)imumAllocation":(?:0|[1-9]\d*),)*` +
		`"name":"([\w./-]+)","resourceType":"COUNTABLE","units":"(\w*)","value":(\d+)\}`
)

var (
	blockEntry = regexp.MustCompile(entryPattern)
	wholeBlock = regexp.MustCompile(`^` + headPattern + entryPattern + `(?:,` + entryPattern + `)*\]\}\}$`)
)

// Block is a resource block. Its slice is valid until the next one is read.
type Block struct {
	Memory, VCores int64
	Entries        []BlockEntry
}

// BlockEntry is one ResourceInformation.
type BlockEntry struct {
	Name, Units string
	Value       int64
}

// layout is the text of a block around its numbers: memory, vCores, and the value of each entry.
type layout struct {
	around  []string
	entries []BlockEntry
}

// layouts are those found in one stream. A block that fits none passes through as it is.
type layouts struct {
	known    []layout
	attempts int
	short    []byte
}

// shorten replaces the blocks of a chunk, in place.
func (l *layouts) shorten(chunk []byte) []byte {
	kept, rest := chunk[:0], chunk
	for {
		start := bytes.Index(rest, []byte(blockStart))
		if start < 0 {
			return append(kept, rest...)
		}
		kept, rest = append(kept, rest[:start]...), rest[start:]
		length := l.match(rest)
		if length == 0 && l.learn(rest) {
			length = l.match(rest)
		}
		if length == 0 {
			kept, rest = append(kept, blockStart...), rest[len(blockStart):]
		} else {
			kept, rest = append(kept, l.short...), rest[length:]
		}
	}
}

// trailingBlock finds where a block starts that the chunk's end has cut, or else that end.
func trailingBlock(chunk []byte) int {
	from := max(0, len(chunk)-maxBlockLength)
	if end := bytes.LastIndex(chunk[from:], []byte(blockEnd)); end >= 0 {
		from += end
	}
	if start := bytes.Index(chunk[from:], []byte(blockStart)); start >= 0 {
		return from + start
	}
	return len(chunk)
}

// match returns the length of the block that starts a text, or 0, and leaves its short form in l.short.
func (l *layouts) match(text []byte) int {
next:
	for number, known := range l.known {
		l.short = append(append(l.short[:0], shortStart...), 'a'+byte(number))
		rest := text
		for i, part := range known.around {
			if len(rest) < len(part) || string(rest[:len(part)]) != part {
				continue next
			}
			rest = rest[len(part):]
			if i == len(known.around)-1 {
				break
			}
			digits := leadingNumber(rest)
			if len(digits) == 0 {
				continue next
			}
			l.short, rest = append(append(l.short, digits...), ','), rest[len(digits):]
		}
		l.short = append(l.short, '"')
		return len(text) - len(rest)
	}
	return 0
}

// leadingNumber returns the digits that start a text, if they are a number to JSON and fit an int64.
func leadingNumber(text []byte) []byte {
	length := 0
	for length < len(text) && '0' <= text[length] && text[length] <= '9' {
		length++
	}
	digits := text[:length]
	if length > 1 && digits[0] == '0' || length > len(maxInt64) || length == len(maxInt64) && string(digits) > maxInt64 {
		return nil
	}
	return digits
}

// learn adds the layout of the block that starts a text, if it is whole, new and written as Hadoop writes it.
func (l *layouts) learn(text []byte) bool {
	if l.attempts == maxAttempts {
		return false
	}
	text = text[:min(len(text), maxBlockLength)]
	end := bytes.Index(text, []byte(blockEnd))
	if end < 0 {
		return false
	}
	l.attempts++
	block := string(text[:end+len(blockEnd)])
	whole := wholeBlock.FindStringSubmatchIndex(block)
	if whole == nil {
		return false
	}
	found, from := layout{around: []string{block[:whole[2]], block[whole[3]:whole[4]]}}, whole[5]
	for _, at := range blockEntry.FindAllStringSubmatchIndex(block, -1) {
		found.entries = append(found.entries, BlockEntry{Name: block[at[2]:at[3]], Units: block[at[4]:at[5]]})
		found.around, from = append(found.around, block[from:at[6]]), at[7]
	}
	found.around = append(found.around, block[from:])
	l.known = append(l.known, found)
	return true
}

// ShortBlock reads the string at the cursor, which may stand for a resource block. Equal blocks give equal text, which is
// valid until the next call. Any other value is left unread, since a block can also arrive as an Object.
func (r *Reader) ShortBlock() (short []byte, isString bool) {
	if r.peek() != '"' {
		return nil, false
	}
	return r.raw(), true
}

// Block returns the resource block that a text from ShortBlock stands for, if any.
func (r *Reader) Block(short []byte) (Block, bool) {
	known, numbers := r.expand(short)
	if known == nil {
		return Block{}, false
	}
	for i := range known.entries {
		known.entries[i].Value = numbers[2+i]
	}
	return Block{Memory: numbers[0], VCores: numbers[1], Entries: known.entries}, true
}

// expand returns nil for any string that shorten has not made.
func (r *Reader) expand(short []byte) (*layout, []int64) {
	rest, isShort := bytes.CutPrefix(short, []byte(shortStart))
	if !isShort || len(rest) == 0 || int(rest[0]-'a') >= len(r.filter.layouts.known) {
		return nil, nil
	}
	known, numbers, number := &r.filter.layouts.known[rest[0]-'a'], r.numbers[:0], int64(0)
	for _, c := range rest[1 : len(rest)-1] {
		if c == ',' {
			numbers, number = append(numbers, number), 0
		} else {
			number = 10*number + int64(c-'0')
		}
	}
	r.numbers = numbers
	if len(numbers) != len(known.around)-1 {
		return nil, nil
	}
	return known, numbers
}

// withinBlock runs read with the cursor on the full text of the block at the cursor, and then puts the cursor back.
func (r *Reader) withinBlock(read func()) {
	known, numbers := r.expand(r.raw())
	if known == nil {
		return
	}
	var text strings.Builder
	for i, number := range numbers {
		text.WriteString(known.around[i] + strconv.FormatInt(number, 10))
	}
	text.WriteString(known.around[len(numbers)])
	outer := r.decoder
	r.decoder = jsontext.NewDecoder(strings.NewReader(text.String()), options())
	read()
	r.decoder = outer
}
