package load

import (
	"bytes"

	"github.com/raft-playground/raft-playground/trace/words"
)

// sniff is how many bytes tell the format of an input. The mark of tar lies furthest in.
const sniff = 264

// packings are the archives and compressions that are not read: each would add
// to the size of the page, and one command unpacks it.
var packings = []struct {
	at                  int
	magic, name, unpack string
}{
	{0, "\x28\xb5\x2f\xfd", "zstd", "zstd -d"},
	{0, "\x50\x2a\x4d\x18", "zstd", "zstd -d"},
	{0, "\xfd7zXZ\x00", "xz", "xz -d"},
	{0, "\x5d\x00\x00", "lzma", "xz -d"},
	{4, "1AY&SY", "bzip2", "bzip2 -d"},
	{0, "\x04\x22\x4d\x18", "lz4", "lz4 -d"},
	{0, "LZIP\x01", "lzip", "lzip -d"},
	{0, "\x1f\x9d", "compress", "gzip -d"},
	{0, "\x1f\x8b", "gzip", "gzip -d"},
	{0, "PK\x03\x04", "zip", "unzip"},
	{0, "7z\xbc\xaf\x27\x1c", "7-Zip", "7z x"},
	{0, "Rar!\x1a\x07", "RAR", "unrar x"},
	{257, "ustar\x00", "tar", "tar -xf"},
	{257, "ustar  \x00", "tar", "tar -xf"},
}

// refusePacked names the packing of an input that starts so, if it has one.
func refusePacked(start []byte, gzipped bool) error {
	for _, p := range packings {
		if !bytes.HasPrefix(start[min(p.at, len(start)):], []byte(p.magic)) {
			continue
		}
		if gzipped && p.name != "tar" {
			return words.Say("load.packed-twice", p.name, p.unpack)
		}
		return words.Say("load.packed", p.name, p.unpack)
	}
	return nil
}
