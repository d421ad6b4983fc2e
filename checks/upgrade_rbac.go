package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/rbac"
	"github.com/olmlint/olmlint/internal/source"
)

var upgradeRBACWidened = rule{
	id: "upgrade-rbac-widened", severity: Note, when: onUpgrade,
	summary: "A service account asks for permissions that the previous version did not have.",
	explain: `OLM usually grants whatever a CSV asks for, and then nothing fails. But where it installs with the rights of a service
account that the administrator provides, it can grant only what that account holds: under an OperatorGroup with
´serviceAccountName´, and under OLMv1 up to 1.10.

Name the new permissions in the release notes, so that administrators can add them before they upgrade.`,
	check: func(p *pass) {
		held := heldPermissionsOf(p.previous.CSV)
		var accounts []string
		gains := map[string]*permissionGain{}
		for permission, at := range p.CSV.Permissions() {
			account := permission.ServiceAccountName
			grants := held.of(account, isClusterPermission(at))
			for i, rule := range permission.Rules {
				missing := grants.Missing(rule)
				if len(missing) == 0 {
					continue
				}
				if gains[account] == nil {
					accounts, gains[account] = append(accounts, account), &permissionGain{at: at.Field("rules").Item(i)}
				}
				gains[account].missing = append(gains[account].missing, missing...)
			}
		}
		for _, account := range accounts {
			p.report(finding{
				at:      gains[account].at,
				message: fmt.Sprintf("service account %q asks for new permissions", account),
				effect: fmt.Sprintf(`where OLM installs with a service account that lacks them, the upgrade from %s fails: "attempting to grant RBAC permissions not currently held"`,
					p.previousName()),
				help: "name them in the release notes: " + gains[account].String(),
			})
		}
	},
}

type permissionGain struct {
	// at is the first rule that asks for more.
	at      source.Place
	missing []string
}

func (g *permissionGain) String() string {
	const most = 4
	missing := slices.Compact(g.missing)
	if len(missing) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(missing[:most], "; "), len(missing)-most)
	}
	return strings.Join(missing, "; ")
}

func isClusterPermission(at source.Place) bool {
	return strings.EqualFold(at.Parent().Name, "clusterPermissions")
}

// heldPermissions has what each service account of a CSV may do. The account "" stands for all of them together.
type heldPermissions map[string]*scopedGrants

type scopedGrants struct{ inNamespace, inCluster rbac.Grants }

func heldPermissionsOf(csv *bundle.CSV) heldPermissions {
	held := heldPermissions{"": {}}
	for permission, at := range csv.Permissions() {
		for _, account := range []string{permission.ServiceAccountName, ""} {
			if held[account] == nil {
				held[account] = &scopedGrants{}
			}
			if held[account].inNamespace.Add(permission.Rules); isClusterPermission(at) {
				held[account].inCluster.Add(permission.Rules)
			}
		}
	}
	return held
}

// of takes an account that is new for one that was renamed.
func (h heldPermissions) of(account string, clusterWide bool) *rbac.Grants {
	if h[account] == nil {
		account = ""
	}
	if clusterWide {
		return &h[account].inCluster
	}
	return &h[account].inNamespace
}
