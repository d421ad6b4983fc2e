//go:build conformance

package conformance

// A gap is a pattern for a refusal that package apiserver leaves out on purpose, since some cluster accepts the input.
const (
	anyReason = `.`

	// Older servers do not look at these values.
	expressionValueGap = `matchExpressions\[\d+\]\.values\[\d+\]: Invalid value`
)

var (
	templateGaps = []string{
		// Older servers do not check these.
		`affinity\..*` + expressionValueGap,
		`topologySpreadConstraints\[\d+\]\.labelSelector`,
		`sysctls\[\d+\]\.name: .* when 'host(IPC|Network)' is true`,
		`projected\.path: `, // A token's path.

		// Older servers drop the field.
		`\.(grpc|sleep): Forbidden: may not specify more than 1 handler type`,
		`\.procMount: `,

		// A feature gate allows it.
		`tolerations\[\d+\]\.operator: Unsupported value: "(Gt|Lt)"`,
	}

	objectGaps = []string{
		`^spec\..*` + expressionValueGap,
		`ipBlock\.except\[\d+\]: .* must be a strict subset`, // The oldest servers allow one as large as the block.
		`^metadata\.name: Invalid value: "\d.* DNS-1035`,     // The newest let a Service's name start with a digit.
		`^metadata\.annotations: `,                           // Object leaves them to its caller.

		// These depend on the cluster's ranges, and on what is in use.
		`^spec\.clusterIPs.*(failed to allocate IP|is not configured on this cluster)`,
		`\.nodePort: .* provided port is (not in the valid range|already allocated)`,
	}

	webhookGaps = []string{`objectSelector\.` + expressionValueGap}

	// A headless Service without a selector is stored as dual-stack, which matters once it changes.
	updateGaps = []string{`not configured (for dual-stack services|on this cluster)`}
)
