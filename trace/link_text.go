package trace

// This file finds a link in the text that people put around it. Nothing marks
// the end of a link that a mail program has wrapped, so its checksum does.

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"strconv"
	"strings"
	"unicode"

	"github.com/raft-playground/raft-playground/trace/words"
)

// unwrapped undoes what mail and Markdown do to a link: line breaks, the ">" of
// a quotation, invisible characters, and escapes for what needs none.
func unwrapped(s string) string {
	s = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '>' || r == '\\' {
			return -1
		}
		return r
	}, s)
	parts := strings.Split(s, "%")
	for i, part := range parts[1:] {
		parts[i+1] = "%" + part
		if plain, err := hex.DecodeString(part[:min(len(part), 2)]); err == nil && part != "" {
			parts[i+1] = string(plain) + part[2:]
		}
	}
	return strings.Join(parts, "")
}

const base64URL = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

// findLink returns the compressed content of the one whole link in s. Others may
// be cut short, as is the visible text of a link in Markdown or a mail.
func findLink(s string) (packed []byte, err error) {
	err = words.Say("link.no-run", strconv.Quote("#"+linkKey))
	for _, rest := range strings.Split(unwrapped(s), "#"+linkKey)[1:] {
		data := strings.TrimSuffix(rest, strings.TrimLeft(rest, base64URL))
		switch whole := sealedStart(data[:min(len(data), MaxLink)]); {
		case whole == nil && len(data) > MaxLink:
			err = words.Say("link.long", len(data), MaxLink)
		case whole == nil:
			err = words.Say("link.checksum")
		case packed != nil && !bytes.Equal(packed, whole):
			return nil, words.Say("link.several")
		default:
			packed = whole
		}
	}
	if packed != nil {
		return packed, nil
	}
	return nil, err
}

// sealedStart returns the bytes with which base64 data starts and which their
// checksum follows, or nil.
func sealedStart(data string) []byte {
	// Decoding fails only at a single character left over, which holds no whole byte.
	sealed, _ := base64.RawURLEncoding.DecodeString(data)
	var sum uint32
	for end := 1; end+crc32.Size <= len(sealed); end++ {
		sum = crc32.Update(sum, crc32.IEEETable, sealed[end-1:end])
		if sum == binary.BigEndian.Uint32(sealed[end:]) && strings.HasPrefix(data, base64.RawURLEncoding.EncodeToString(sealed[:end+crc32.Size])) {
			return sealed[:end]
		}
	}
	return nil
}
