// Package shapeless has what typedefs cannot describe.
package shapeless

import "time"

type inner struct{}

// Box would be described wrongly.
type Box struct {
	inner
	Anything any       `json:"anything"`
	When     time.Time `json:"when"`
}
