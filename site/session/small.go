//go:build small

package session

// The small engine runs no experiments. See full.go.
type experiments struct{}
