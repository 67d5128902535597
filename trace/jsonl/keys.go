package jsonl

import "github.com/valyala/fastjson"

// key is a member of a line that the format knows.
type key uint8

const (
	keyUnknown key = iota
	keyEv
	keyNode
	keyT
	keyInstance
	keyGroup
	keySource
	keyTerm
	keyRole
	keyVote
	keyCommit
	keyLog
	keyFirst
	keyNext
	keyMatch
	keyIndex
	keyData
	keyConfig
	keyDigest
	keySnapshot
	keyInstalled
	keyKept
	keyFrom
	keyID
	keyTo
	keyType
	keyClient
	keyOp
	keyKey
	keyValue
	keyOld
	keyOK
	keyFailed
	keyError
	keyVoters
	keyOutgoing
	keyLearners
	keyElectionQuorum
	keyCommitQuorum
	keyName
	keyOrdered
	keyHandOvers
	keyGroups
	keyText

	// Only a Writer prints these.
	keyCause
	keyRestored
	keyPeer
	keyDeadline
	keyFields
	keyRequest
	keySkipped
	keySeq
	keyOnce
	keyTies
	keyOrdinal
	keyBytes
	keyDue
	keyForged
	keyCopyOf

	keyCount
)

// keySet has a bit for each key.
type keySet uint64

const _ = keySet(1) << (keyCount - 1) // which does not compile if there are too many

func setOf(keys ...key) (s keySet) {
	for _, k := range keys {
		s |= 1 << k
	}
	return s
}

func (s keySet) has(k key) bool { return s&(1<<k) != 0 }

// commonKeys may stand on any line.
var commonKeys = setOf(keyEv, keyNode, keyT, keyInstance, keyGroup, keySource)

// keyNamed is a switch, because a map would take a fifth of the time of reading.
func keyNamed[T string | []byte](name T) key {
	switch string(name) {
	case "ev":
		return keyEv
	case "node":
		return keyNode
	case "t":
		return keyT
	case "instance":
		return keyInstance
	case "group":
		return keyGroup
	case "source":
		return keySource
	case "term":
		return keyTerm
	case "role":
		return keyRole
	case "vote":
		return keyVote
	case "commit":
		return keyCommit
	case "log":
		return keyLog
	case "first":
		return keyFirst
	case "next":
		return keyNext
	case "match":
		return keyMatch
	case "index":
		return keyIndex
	case "data":
		return keyData
	case "config":
		return keyConfig
	case "digest":
		return keyDigest
	case "snapshot":
		return keySnapshot
	case "installed":
		return keyInstalled
	case "kept":
		return keyKept
	case "from":
		return keyFrom
	case "id":
		return keyID
	case "to":
		return keyTo
	case "type":
		return keyType
	case "client":
		return keyClient
	case "op":
		return keyOp
	case "key":
		return keyKey
	case "value":
		return keyValue
	case "old":
		return keyOld
	case "ok":
		return keyOK
	case "failed":
		return keyFailed
	case "error":
		return keyError
	case "voters":
		return keyVoters
	case "outgoing":
		return keyOutgoing
	case "learners":
		return keyLearners
	case "electionquorum":
		return keyElectionQuorum
	case "commitquorum":
		return keyCommitQuorum
	case "name":
		return keyName
	case "ordered":
		return keyOrdered
	case "handovers":
		return keyHandOvers
	case "groups":
		return keyGroups
	case "text":
		return keyText
	case "cause":
		return keyCause
	case "restored":
		return keyRestored
	case "peer":
		return keyPeer
	case "deadline":
		return keyDeadline
	case "fields":
		return keyFields
	case "request":
		return keyRequest
	case "skipped":
		return keySkipped
	case "seq":
		return keySeq
	case "once":
		return keyOnce
	case "ties":
		return keyTies
	case "ordinal":
		return keyOrdinal
	case "bytes":
		return keyBytes
	case "due":
		return keyDue
	case "forged":
		return keyForged
	case "copyOf":
		return keyCopyOf
	}
	return keyUnknown
}

// otherKeyNamed knows the names of the paper and of course labs. Some of them
// have other meanings too, so the value must fit.
func otherKeyNamed(name []byte, v *fastjson.Value) key {
	switch string(name) {
	case "currentterm":
		return keyTerm
	case "votedfor":
		return keyVote
	case "commitindex":
		return keyCommit
	case "nextindex":
		return keyNext
	case "matchindex":
		return keyMatch
	case "firstindex":
		return keyFirst
	case "command", "cmd":
		return keyData
	case "commandindex":
		return keyIndex
	case "success":
		return keyOK
	case "err":
		return keyError
	case "state":
		if _, known := roleNamed(v.GetStringBytes()); known {
			return keyRole
		}
	case "entries", "logs":
		if v.Type() == fastjson.TypeArray || v.Type() == fastjson.TypeNull {
			return keyLog
		}
	}
	return keyUnknown
}

// plain appends a name in lower case, without the marks that divide its words.
func plain(buf, name []byte) []byte {
	for _, c := range name {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if c != '_' && c != '-' {
			buf = append(buf, c)
		}
	}
	return buf
}

// keyOf returns the key that a member stands for, and whether that is its own name.
func keyOf(name []byte, v *fastjson.Value) (k key, own bool) {
	if k = keyNamed(name); k != keyUnknown {
		return k, true
	}
	var buf [24]byte
	name = plain(buf[:0], name)
	if k = keyNamed(name); k != keyUnknown {
		return k, true
	}
	return otherKeyNamed(name, v), false
}

// fields are the members of an object, by key.
type fields [keyCount]*fastjson.Value

// read finds them in one pass. A key's own name goes before its other names.
func (f *fields) read(o *fastjson.Object) (given keySet) {
	*f = fields{}
	o.Visit(func(name []byte, v *fastjson.Value) {
		k, own := keyOf(name, v)
		if given |= 1 << k; own || f[k] == nil {
			f[k] = v
		} else {
			given |= 1 << keyUnknown
		}
	})
	return given
}
