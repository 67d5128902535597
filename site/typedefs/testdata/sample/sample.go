// Package sample has one of each shape that typedefs describes.
package sample

type mood string

const (
	glad mood = "glad"
	sad  mood = "sad"
)

// Tree holds itself.
type Tree struct {
	// Above.
	Children []*Tree         `json:"children" js:"nullable"`
	Parent   *Tree           `json:"parent" js:"nullable"` // beside
	Leaf     *leaf           `json:"leaf"`
	Pairs    [][2]float64    `json:"pairs" js:"nonnull"`
	Flags    map[string]bool `json:"flags,omitempty"`
	Side     string          `json:"side" enum:"left,right"`
	Secret   int             `json:"-"`
	hidden   int
}

type leaf struct{ Mood mood }

// Local is not sent.
type Local struct{ Count int }
