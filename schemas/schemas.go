// Package schemas embeds the JSON Schemas of what olmlint reads and writes.
package schemas

import "embed"

// FS holds each schema under its file name, such as config.schema.json.
//
//go:embed *.schema.json
var FS embed.FS
