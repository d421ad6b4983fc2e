package target

// Feature is a behaviour that some targets have.
type Feature uint8

// Has reports whether the target behaves so.
func (t Target) Has(feature Feature) bool { return features[feature].holds(t) }

// On is Has as a function of the target.
func (f Feature) On(t Target) bool { return t.Has(f) }

// Off is the opposite of On.
func (f Feature) Off(t Target) bool { return !t.Has(f) }

// The cluster.
const (
	// OpenShift has SecurityContextConstraints and the console.
	OpenShift Feature = iota
	// PodSecurity admission is on by default.
	PodSecurity
	// SeccompField is securityContext.seccompProfile; before it, the server drops the field.
	SeccompField
	// CRDValidationRules are CEL rules in CRDs; before them, the server drops the rules.
	CRDValidationRules
	// ServiceNameLeadingDigit allows a Service's name to start with a digit.
	ServiceNameLeadingDigit

	// ConsoleReadsTemplate means that the console applies the suggested namespace template.
	ConsoleReadsTemplate
	// ConsoleNamesTemplate means that it fills in a template's missing name from suggested-namespace.
	ConsoleNamesTemplate
	// SCCSetsNonRoot means that any SCC sets runAsNonRoot for a user above 0, and that Windows pods skip SCCs.
	SCCSetsNonRoot
	// SCCRequiredAnnotation is openshift.io/required-scc.
	SCCRequiredAnnotation
	// LabelSync is the controller that derives Pod Security labels from SCC grants.
	LabelSync
	// LabelSyncKeepsOthers means that it leaves labels that others set, unless it is forced.
	LabelSyncKeepsOthers
	// LabelSyncWritesLatest means that it writes the version "latest", not v1.24.
	LabelSyncWritesLatest
	// OLMForcesLabelSync means that OLM turns it on in the openshift-* namespaces that hold an operator.
	OLMForcesLabelSync

	// ClassicOLM is OLM v0, and OLMv1 is operator-controller.
	ClassicOLM
	OLMv1
	// CSVListKeys means that the schema of the CSV refuses a repeated environment variable, port or mount path.
	CSVListKeys
	// CompressedBundles means that the unpack job's 1 MiB limit counts compressed bytes.
	CompressedBundles
	// CRDWebhookExcusesResources means that a CRD with a conversion webhook may upgrade although resources fail its schema.
	CRDWebhookExcusesResources

	// Webhooks means that webhookdefinitions are installed.
	Webhooks
	// ConversionWebhooks is the webhook type of that name.
	ConversionWebhooks
	// WebhookServicePort means that the API server calls containerPort, not always 443.
	WebhookServicePort
	// WebhookTargetPort means that targetPort is honoured.
	WebhookTargetPort
	// WebhookDefaultPort means that containerPort defaults to 443. The CSV's CRD does that, and OLMv1 does not use it.
	WebhookDefaultPort
	// StrictWebhooks means that webhook configurations are known to be written as v1, which has fewer defaults than v1beta1.
	StrictWebhooks
	// WebhookCertMount is the second mount, at controller-runtime's default directory.
	WebhookCertMount
	// CertificateReuse means that an install pass keeps the certificate, and so does not restart the pods.
	CertificateReuse
	// ServedPodAnnotations means that a pod that serves a webhook keeps its annotations.
	ServedPodAnnotations
	// WebhookErrorsReported means that a webhook that cannot be written fails the CSV; before, it reinstalls for ever.
	WebhookErrorsReported

	// V1OwnNamespace means that OLMv1 takes bundles for OwnNamespace or SingleNamespace by default.
	V1OwnNamespace
	// V1ChecksInstallModes means that it refuses a bundle's install modes before it renders the bundle.
	V1ChecksInstallModes
	// V1ValidatesBundle covers its checks of CRDs, of repeated deployments and of the package name.
	V1ValidatesBundle
	// V1NeedsInstaller means that it installs with the rights of a service account that the user provides.
	V1NeedsInstaller
	// V1Crdify means that its CRD upgrade check is crdify, not the older one derived from kapp.
	V1Crdify
)

var features = [...]support{
	OpenShift:               {openShift: always},
	PodSecurity:             {kubernetes: since(1, 23, 0)},
	SeccompField:            {kubernetes: since(1, 19, 0)},
	CRDValidationRules:      {kubernetes: since(1, 25, 0)},
	ServiceNameLeadingDigit: {kubernetes: since(1, 36, 0)},

	ConsoleReadsTemplate:  {openShift: since(4, 13, 0)},
	ConsoleNamesTemplate:  {openShift: since(4, 13, 0).until(4, 17, 0)},
	SCCSetsNonRoot:        {openShift: since(4, 11, 0)},
	SCCRequiredAnnotation: {openShift: since(4, 14, 0)},
	LabelSync:             {openShift: since(4, 11, 0)},
	LabelSyncKeepsOthers:  {openShift: since(4, 14, 0)},
	LabelSyncWritesLatest: {openShift: since(4, 17, 0)},
	OLMForcesLabelSync:    {builtIn: since(4, 12, 0)},

	ClassicOLM:                 {olm: always, builtIn: always},
	OLMv1:                      {olmV1: always},
	CSVListKeys:                {olm: since(0, 30, 0), builtIn: since(4, 18, 0)},
	CompressedBundles:          {olm: since(0, 19, 0), builtIn: since(4, 9, 0)},
	CRDWebhookExcusesResources: {olm: since(0, 28, 0), builtIn: since(4, 15, 0)},

	Webhooks:              {olm: since(0, 15, 0), builtIn: since(4, 5, 0), olmV1: since(1, 6, 0)},
	ConversionWebhooks:    {olm: since(0, 17, 0), builtIn: since(4, 6, 0), olmV1: since(1, 6, 0)},
	WebhookServicePort:    {olm: since(0, 16, 0), builtIn: since(4, 5, 0), olmV1: always},
	WebhookTargetPort:     {olm: since(0, 17, 0), builtIn: since(4, 6, 0), olmV1: always},
	WebhookDefaultPort:    {olm: since(0, 17, 0), builtIn: since(4, 7, 0)},
	StrictWebhooks:        {olm: since(0, 16, 1), builtIn: since(4, 6, 0), olmV1: always},
	WebhookCertMount:      {olm: since(0, 17, 0), builtIn: since(4, 7, 0), olmV1: always},
	CertificateReuse:      {olm: since(0, 17, 0), builtIn: since(4, 6, 0), olmV1: always},
	ServedPodAnnotations:  {olm: since(0, 18, 3), builtIn: since(4, 8, 0), olmV1: always},
	WebhookErrorsReported: {olm: since(0, 26, 0), builtIn: since(4, 15, 0), olmV1: always},

	V1OwnNamespace:       {olmV1: since(1, 8, 0).until(1, 9, 0)},
	V1ChecksInstallModes: {olmV1: since(1, 6, 0)},
	V1ValidatesBundle:    {olmV1: since(1, 3, 0), builtInV1: since(4, 19, 0)},
	V1NeedsInstaller:     {olmV1: before(1, 11, 0)},
	V1Crdify:             {olmV1: since(1, 4, 0), builtInV1: since(4, 19, 0)},
}
