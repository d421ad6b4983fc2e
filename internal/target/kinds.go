package target

// Kind describes a kind of object that some OLM can install.
type Kind struct {
	// Group is the API group of the type that OLM means by the kind's name.
	Group string
	// Addon names what provides the API, if plain Kubernetes lacks it.
	Addon string
	// Typed is set if classic OLM creates the object through a typed client, whatever its apiVersion says.
	Typed bool

	installs support
	// backported holds the OpenShift releases that got the kind only in a late patch.
	backported period
	// builtIn holds the OpenShift releases that serve an Addon's API by default.
	builtIn period
}

var everywhere = support{olm: always, builtIn: always, olmV1: always}

func installedSince(olm, builtIn, olmV1 period) support {
	return support{olm: olm, builtIn: builtIn, olmV1: olmV1}
}

const (
	rbacGroup       = "rbac.authorization.k8s.io"
	monitoringGroup = "monitoring.coreos.com"
	consoleGroup    = "console.openshift.io"
	prometheus      = "the Prometheus operator"
	console         = "OpenShift's console"
)

var (
	withScheduling = installedSince(since(0, 16, 1), since(4, 6, 0), always)
	withConsole    = installedSince(since(0, 19, 0), since(4, 10, 0), always)
	withPlugins    = installedSince(since(0, 32, 0), since(4, 20, 0), since(1, 3, 0))
)

var kinds = map[string]Kind{
	"ClusterServiceVersion":    {Group: "operators.coreos.com", installs: everywhere},
	"CustomResourceDefinition": {Group: "apiextensions.k8s.io", installs: everywhere},
	"Secret":                   {Typed: true, installs: everywhere},
	"ConfigMap":                {Typed: true, installs: everywhere},
	"Service":                  {Typed: true, installs: everywhere},
	"ServiceAccount":           {Typed: true, installs: everywhere},
	"Role":                     {Group: rbacGroup, Typed: true, installs: everywhere},
	"RoleBinding":              {Group: rbacGroup, Typed: true, installs: everywhere},
	"ClusterRole":              {Group: rbacGroup, Typed: true, installs: everywhere},
	"ClusterRoleBinding":       {Group: rbacGroup, Typed: true, installs: everywhere},
	"PodDisruptionBudget":      {Group: "policy", installs: withScheduling},
	"PriorityClass":            {Group: "scheduling.k8s.io", installs: withScheduling},
	"NetworkPolicy":            {Group: "networking.k8s.io", installs: withPlugins, backported: since(4, 12, 0).until(4, 20, 0)},
	"VerticalPodAutoscaler":    {Group: "autoscaling.k8s.io", Addon: "the vertical pod autoscaler", installs: withScheduling},
	"PrometheusRule":           {Group: monitoringGroup, Addon: prometheus, builtIn: always, installs: everywhere},
	"ServiceMonitor":           {Group: monitoringGroup, Addon: prometheus, builtIn: always, installs: everywhere},
	"PodMonitor":               {Group: monitoringGroup, Addon: prometheus, builtIn: always, installs: support{olmV1: since(1, 6, 0)}},
	"ConsoleYAMLSample":        {Group: consoleGroup, Addon: console, builtIn: always, installs: installedSince(since(0, 18, 0), since(4, 7, 0), always)},
	"ConsoleQuickStart":        {Group: consoleGroup, Addon: console, builtIn: always, installs: withConsole},
	"ConsoleCLIDownload":       {Group: consoleGroup, Addon: console, builtIn: always, installs: withConsole},
	"ConsoleLink":              {Group: consoleGroup, Addon: console, builtIn: always, installs: withConsole},
	"ConsolePlugin":            {Group: consoleGroup, Addon: console, builtIn: always, installs: withPlugins},
}

// KindOf looks a kind up by its name, which is all that OLM goes by. No OLM installs a kind that is not found.
func KindOf(name string) (kind Kind, found bool) {
	kind, found = kinds[name]
	return kind, found
}

// Installs reports whether every patch release of the target's OLM installs the kind.
func (t Target) Installs(kind Kind) bool { return kind.installs.holds(t) }

// InstallsWhenPatched reports whether only late patch releases of the target install the kind.
func (t Target) InstallsWhenPatched(kind Kind) bool {
	return t.builtIn && !t.v1 && kind.backported.holds(t.openShift)
}

// LacksAddon reports whether the kind's API is missing from the target until someone installs its Addon.
func (t Target) LacksAddon(kind Kind) bool {
	return kind.Addon != "" && !kind.builtIn.holds(t.openShift)
}
