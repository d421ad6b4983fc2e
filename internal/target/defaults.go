package target

import "slices"

// Standing says how far a bundle has committed to a target.
type Standing uint8

const (
	// Firm targets were named by the user, or follow from the bundle's own claims.
	Firm Standing = iota
	// Assumed targets are likely. What fails only there is one step less severe.
	Assumed
	// AssumedForCertificates is an Assumed target that only the webhook certificate rules look at.
	AssumedForCertificates
)

// Choice is a target to check a bundle against.
type Choice struct {
	Target
	Standing Standing
}

// FirmChoices makes each target a firm one.
func FirmChoices(targets []Target) []Choice {
	choices := make([]Choice, len(targets))
	for i, t := range targets {
		choices[i].Target = t
	}
	return choices
}

// Defaults chooses the targets of a bundle for which the user named none, from its range, which may be zero,
// and the N of its minKubeVersion 1.N, or 0.
func Defaults(declared Range, minKubernetesMinor int) []Choice {
	tooOld := func(t Target) bool { return t.KubernetesMinor() < minKubernetesMinor }
	if claimed := declared.Targets(); len(claimed) > 0 {
		// A range that minKubeVersion rules out whole stays, so that the contradiction is reported.
		if possible := slices.DeleteFunc(slices.Clone(claimed), tooOld); len(possible) > 0 {
			claimed = possible
		}
		return FirmChoices(claimed)
	}
	choices := []Choice{{kubernetesTarget(newestKubernetes), Firm}}
	releases := OpenShiftReleases()
	if newest := releases[len(releases)-1]; !tooOld(newest) {
		choices = append(choices, Choice{newest, Assumed})
	}
	if old := releases[slices.IndexFunc(releases, WebhookCertMount.On)-1]; !tooOld(old) {
		choices = append(choices, Choice{old, AssumedForCertificates})
	}
	return choices
}

// TargetsOf drops the choices' standing.
func TargetsOf(choices []Choice) []Target {
	targets := make([]Target, len(choices))
	for i, choice := range choices {
		targets[i] = choice.Target
	}
	return targets
}
