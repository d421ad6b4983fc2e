package image

import (
	"errors"
	"strings"
	"unicode"
)

var errMalformed = errors.New("not a valid image reference: write docker://HOST/NAME:TAG " +
	"(NAME in lower case, with no https:// and no password), oci:DIR[:TAG] or docker-archive:FILE[:TAG]")

// oneLineError keeps what a registry or an image supplied from spilling over the terminal.
type oneLineError struct{ cause error }

func (e oneLineError) Unwrap() error { return e.cause }

func (e oneLineError) Error() string {
	message := e.cause.Error()
	if end := strings.IndexFunc(message, unicode.IsControl); end >= 0 {
		return message[:end]
	}
	return message
}
