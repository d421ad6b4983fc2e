package checks

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// oneLine makes a message of someone else's text.
func oneLine(text string) string { return abridge(strings.Join(strings.Fields(text), " "), 400) }

func abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// listed joins words as a sentence does, and counts those that are too many.
func listed(words []string, conjunction string) string {
	const most = 8
	if len(words) > most {
		words = append(words[:most-1:most-1], fmt.Sprintf("%d more", len(words)-most+1))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

func quoteEach(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return quoted
}

// refusalText is the API server's reason, without its path, a dump of a Go value, or the regular expression that it appends.
func refusalText(err *field.Error) string {
	brief := *err
	switch value := err.BadValue.(type) {
	case string:
		brief.BadValue = abridge(value, 120)
	case int, int32, int64, bool:
	default:
		if err.Type != field.ErrorTypeDuplicate && err.Type != field.ErrorTypeNotSupported {
			brief.BadValue = field.OmitValueType{}
		}
	}
	brief.Detail, _, _ = strings.Cut(err.Detail, " (e.g. ")
	return oneLine(brief.ErrorBody())
}

// refusalHelp says what to do about an error of the API server, as far as its type tells.
func refusalHelp(err *field.Error) string {
	name := err.Field[strings.LastIndex(strings.Split(err.Field, "[")[0], ".")+1:]
	if !strings.HasSuffix(err.Field, "]") {
		name = err.Field[strings.LastIndex(err.Field, ".")+1:]
	}
	switch err.Type {
	case field.ErrorTypeRequired:
		return "set " + name
	case field.ErrorTypeDuplicate:
		return "remove or rename one of the two"
	case field.ErrorTypeForbidden:
		return "remove " + name + ", or what conflicts with it"
	case field.ErrorTypeNotSupported:
		return "use one of the supported values; their case matters"
	}
	return "change " + name + " as the message says"
}
