package reporters

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

// GitHub code scanning refuses an upload that goes over one of these.
const (
	sarifMaxResults     = 25000
	sarifMaxLocations   = 1000
	sarifMaxName        = 255
	sarifMaxDescription = 1024
)

// GitHub's upload action computes primaryLocationLineHash itself, and warns about any other value under that key.
const sarifFingerprintKey = "olmlint/v1"

// sarifReport writes one run for all bundles: GitHub refuses two runs of one tool in an upload.
func sarifReport(report *checks.Report, options Options) ([]byte, error) {
	rules, ruleIndexes := describedRules(report)
	fingerprints := uniqueFingerprints(report.Findings, options)
	kept := worstFirst(report.Findings)[:min(len(report.Findings), sarifMaxResults)]
	slices.Sort(kept)

	run := sarif.NewRun()
	run.Tool = sarifTool(rules, options)
	run.ColumnKind = new("unicodeCodePoints")
	run.Invocations = append(run.Invocations, sarifInvocation(report.Bundles, len(report.Findings)-len(kept)))
	for _, i := range kept {
		result := sarifResult(report.Findings[i], options)
		result.RuleIndex = ruleIndexes[report.Findings[i].Rule]
		result.PartialFingerprints = map[string]string{sarifFingerprintKey: fingerprints[i]}
		run.Results = append(run.Results, result)
	}
	log := sarif.NewReport()
	log.Runs = append(log.Runs, run)
	return encodeJSON(log, "  ")
}

// describedRules is the report's rules, then any other that a finding names, with the index of each id.
func describedRules(report *checks.Report) ([]checks.Rule, map[string]int) {
	var rules []checks.Rule
	indexes := map[string]int{}
	add := func(rule checks.Rule) {
		if _, known := indexes[rule.ID]; !known {
			indexes[rule.ID] = len(rules)
			rules = append(rules, rule)
		}
	}
	for _, rule := range report.Rules {
		add(rule)
	}
	for _, f := range report.Findings {
		add(checks.Rule{ID: f.Rule, Severity: f.Severity})
	}
	return rules, indexes
}

func sarifTool(rules []checks.Rule, options Options) *sarif.Tool {
	driver := sarif.NewToolComponent().WithName(toolName).WithRules(mapped(rules, sarifRule))
	if options.Version != "" {
		driver.Version = &options.Version
	}
	if version, err := semver.Parse(strings.TrimPrefix(options.Version, "v")); err == nil {
		driver.SemanticVersion = new(version.String())
	}
	return sarif.NewTool().WithDriver(driver)
}

func sarifRule(rule checks.Rule) *sarif.ReportingDescriptor {
	// GitHub requires all three texts.
	short := cmp.Or(rule.Summary, rule.ID)
	help := cmp.Or(strings.TrimSpace(rule.Explanation), short)
	firstParagraph, _, _ := strings.Cut(help, "\n\n")
	description := func(text string) *sarif.MultiformatMessageString {
		return &sarif.MultiformatMessageString{Text: new(clip(strings.Join(strings.Fields(text), " "), sarifMaxDescription))}
	}

	descriptor := sarif.NewReportingDescriptor().WithID(rule.ID).WithName(clip(rule.ID, sarifMaxName))
	descriptor.ShortDescription = description(short)
	descriptor.FullDescription = description(firstParagraph)
	descriptor.Help = &sarif.MultiformatMessageString{Text: &help, Markdown: &help}
	descriptor.DefaultConfiguration = sarif.NewReportingConfiguration().WithLevel(string(rule.Severity))
	if rule.Family != "" {
		descriptor.Properties = &sarif.PropertyBag{Tags: []string{rule.Family}}
	}
	return descriptor
}

// sarifInvocation records what the results do not cover.
func sarifInvocation(bundles []checks.Bundle, leftOut int) *sarif.Invocation {
	notices := skipNotices(bundles)
	if leftOut > 0 {
		notices = append(notices, fmt.Sprintf("%s left out: GitHub takes at most %d results", count(leftOut, "finding"), sarifMaxResults))
	}
	invocation := sarif.NewInvocation().WithExecutionSuccessful(true)
	invocation.ToolExecutionNotifications = mapped(notices, func(notice string) *sarif.Notification {
		return sarif.NewNotification().WithMessage(sarifMessage(notice))
	})
	return invocation
}

func sarifResult(f checks.Finding, options Options) *sarif.Result {
	result := sarif.NewResult().WithRuleID(f.Rule).WithLevel(string(f.Severity))
	result.Locations = append(result.Locations, sarifLocation(0, f.Location, options))

	// GitHub takes the first sentence as the title, and shows a related location only where the text links to it.
	var text strings.Builder
	text.WriteString(sarifText.Replace(printable.Line(strings.TrimSuffix(f.Message, ".")) + "." + plainDetails(details(f))))
	for i, r := range f.Related[:min(len(f.Related), sarifMaxLocations-1)] {
		id, label := i+1, cmp.Or(r.Message, "related location")
		result.RelatedLocations = append(result.RelatedLocations, sarifLocation(id, r.Location, options).WithMessage(sarifMessage(label)))
		fmt.Fprintf(&text, "\nsee: [%s](%d)", sarifLinkText.Replace(printable.Line(label)), id)
	}
	result.Message = sarif.NewMessage().WithText(text.String())

	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		result.Fixes = append(result.Fixes, sarifFix(*f.Fix, options))
	}
	return result
}

// In a SARIF message {0} is a placeholder and [text](target) a link. Only a link's text has an escape for brackets.
var (
	sarifText     = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")
	sarifLinkText = strings.NewReplacer("{", "{{", "}", "}}", `\`, `\\`, "[", `\[`, "]", `\]`)
)

func sarifMessage(text string) *sarif.Message {
	return sarif.NewMessage().WithText(sarifText.Replace(printable.Line(text)))
}

func sarifFix(fix checks.Fix, options Options) *sarif.Fix {
	result := sarif.NewFix().WithDescription(sarifMessage(fixAdvice(&fix)))
	for _, file := range groupBy(fix.Edits, func(e checks.Edit) string { return e.File }) {
		result.ArtifactChanges = append(result.ArtifactChanges, &sarif.ArtifactChange{
			ArtifactLocation: sarifArtifact(file.key, options),
			Replacements: mapped(file.members, func(e checks.Edit) *sarif.Replacement {
				return &sarif.Replacement{DeletedRegion: sarifRegion(e.Location), InsertedContent: &sarif.ArtifactContent{Text: &e.Text}}
			}),
		})
	}
	return result
}

func sarifLocation(id int, at checks.Location, options Options) *sarif.Location {
	return sarif.NewLocation().WithID(id).WithPhysicalLocation(&sarif.PhysicalLocation{
		ArtifactLocation: sarifArtifact(at.File, options),
		Region:           sarifRegion(at),
	})
}

func sarifRegion(at checks.Location) *sarif.Region {
	at = complete(at)
	return sarif.NewRegion().WithStartLine(at.Line).WithStartColumn(at.Column).WithEndLine(at.EndLine).WithEndColumn(at.EndColumn)
}

// sarifArtifact gives a URI with no scheme but file: any other makes GitHub refuse the whole upload.
func sarifArtifact(file string, options Options) *sarif.ArtifactLocation {
	uri := url.URL{Path: options.repositoryPath(file)}
	if scheme, rest, inImage := cutImage(file); inImage {
		uri.Path = scheme + "/" + strings.TrimLeft(rest, "/")
	} else if filepath.IsAbs(uri.Path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return sarif.NewArtifactLocation().WithURI(uri.String())
}
