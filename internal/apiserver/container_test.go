package apiserver

import "testing"

const (
	containerFrame = templateStart + `}, spec: {containers: [{name: a, image: a, $}],
		volumes: [{name: dir}, {name: disk, persistentVolumeClaim: {claimName: a}}, {name: image, image: {reference: a}}]}}}}`
	containerPath = podPath + "containers[0]."
)

func TestContainerPorts(t *testing.T) {
	testFaults(t, Deployment, containerFrame, containerPath, []fault{
		{`ports: [{containerPort: $}]`, `65536`, `65535`, "Invalid ports[0].containerPort"},
		{`ports: [{containerPort: 1, name: $}]`, `webhook-servers1`, `webhook-servers`, "Invalid ports[0].name"},
		{`ports: [{containerPort: 1, name: a}, {containerPort: 1, name: $}]`, `a`, `b`, "Duplicate ports[1].name"},
		{`ports: [{containerPort: 1, protocol: $}]`, `tcp`, `SCTP`, "NotSupported ports[0].protocol"},
		{`ports: [{containerPort: 1, hostPort: 1}, {containerPort: 2, hostPort: 1, protocol: $}]`, `TCP`, `UDP`, "Duplicate ports[1].hostPort"},
	})
}

func TestEnvironment(t *testing.T) {
	testFaults(t, Deployment, containerFrame, containerPath, []fault{
		{`env: [{name: $}]`, `a=b`, `1 a`, "Invalid env[0].name"},
		{`env: [{name: a, value: $, valueFrom: {fieldRef: {fieldPath: spec.host}}}]`, `a`, `""`, "Invalid env[0].valueFrom"},
		{`env: [{name: a, valueFrom: {$}}]`, ``, `fileKeyRef: {}`, "Invalid env[0].valueFrom"},
		{`env: [{name: a, valueFrom: {secretKeyRef: {name: a, key: a}, $}}]`, `configMapKeyRef: {}`, `fileKeyRef: {}`, "Invalid env[0].valueFrom"},
		{`env: [{name: a, valueFrom: {fieldRef: {fieldPath: "$"}}}]`, `metadata.labels`, `metadata.annotations['A.b/c']`, "NotSupported env[0].valueFrom.fieldRef.fieldPath"},
		{`env: [{name: a, valueFrom: {resourceFieldRef: {resource: $, divisor: 1Mi}}}]`, `limits.cpu`, `limits.hugepages-2Mi`, "Invalid env[0].valueFrom.resourceFieldRef.divisor"},
		{`env: [{name: a, valueFrom: {configMapKeyRef: {name: a, key: $}}}]`, `a/b`, `a.b`, "Invalid env[0].valueFrom.configMapKeyRef.key"},
		{`envFrom: [{secretRef: {name: $}}]`, `A`, `a-`, "Invalid envFrom[0].secretRef.name"},
		{`envFrom: [{$}]`, ``, `configMapRef: {name: a}`, "Invalid envFrom[0]"},
	})
}

func TestResources(t *testing.T) {
	testFaults(t, Deployment, containerFrame, containerPath, []fault{
		{`resources: {limits: {memory: 1Gi}, requests: {memory: $}}`, `1025Mi`, `1024Mi`, "Invalid resources.requests[memory]"},
		{`resources: {limits: {cpu: 100u}, requests: {cpu: $}}`, `1100u`, `900u`, "Invalid resources.requests[cpu]"},
		{`resources: {limits: {cpu: $}}`, `-1`, `0`, "Invalid resources.limits[cpu]"},
		{`resources: {limits: {$: 1}}`, `gpu`, `a.b/gpu`, "Invalid resources.limits[gpu]"},
		{`resources: {limits: {$: 500m}}`, `a.b/gpu`, `kubernetes.io/gpu`, "Invalid resources.limits[a.b/gpu]"},
		{`resources: {$: {a.b/gpu: 1}}`, `requests`, `limits`, "Required resources.limits[a.b/gpu]"},
		{`resources: {limits: {a.b/gpu: 2}, requests: {a.b/gpu: $}}`, `1`, `2`, "Invalid resources.requests[a.b/gpu]"},
		{`resources: {limits: {hugepages-2Mi: 2Mi, $}}`, ``, `cpu: 1`, "Forbidden resources"},
	})
}

func TestProbesAndHooks(t *testing.T) {
	testFaults(t, Deployment, containerFrame, containerPath, []fault{
		{`livenessProbe: {$}`, ``, `grpc: {port: 1}`, "Required livenessProbe"},
		{`livenessProbe: {exec: {command: [a]}, $: {port: 1}}`, `httpGet`, `grpc`, "Forbidden livenessProbe.httpGet"},
		{`$: {tcpSocket: {port: 1}, successThreshold: 2}`, `startupProbe`, `readinessProbe`, "Invalid startupProbe.successThreshold"},
		{`readinessProbe: {httpGet: {port: $}}`, `"8080"`, `8080`, "Invalid readinessProbe.httpGet.port"},
		{`readinessProbe: {httpGet: {port: a, scheme: $}}`, `https`, `HTTPS`, "NotSupported readinessProbe.httpGet.scheme"},
		{`readinessProbe: {tcpSocket: {port: 1}, periodSeconds: $}`, `-1`, `0`, "Invalid readinessProbe.periodSeconds"},
		{`lifecycle: {preStop: {$}}`, ``, `sleep: {seconds: 0}`, "Required lifecycle.preStop"},
		{`lifecycle: {postStart: {exec: {command: [$]}}}`, ``, `a`, "Required lifecycle.postStart.exec.command"},
	})
}

func TestMounts(t *testing.T) {
	testFaults(t, Deployment, containerFrame, containerPath, []fault{
		{`volumeMounts: [{name: $, mountPath: /a}]`, `cert`, `dir`, "NotFound volumeMounts[0].name"},
		{`volumeMounts: [{name: dir, mountPath: /a}, {name: dir, mountPath: $}]`, `/a`, `/a/`, "Invalid volumeMounts[1].mountPath"},
		{`volumeMounts: [{name: $}]`, `dir`, `image`, "Required volumeMounts[0].mountPath"},
		{`volumeMounts: [{name: dir, mountPath: /a, subPath: $}]`, `/a`, `a`, "Invalid volumeMounts[0].subPath"},
		{`volumeMounts: [{name: dir, mountPath: /a, subPathExpr: a, subPath: $}]`, `a`, `""`, "Invalid volumeMounts[0].subPathExpr"},
		{`volumeMounts: [{name: dir, mountPath: /a, mountPropagation: Bidirectional}], securityContext: {privileged: $}`, `false`, `true`, "Forbidden volumeMounts[0].mountPropagation"},
		{`volumeDevices: [{name: $, devicePath: /a}]`, `dir`, `disk`, "Invalid volumeDevices[0].name"},
		{`volumeDevices: [{name: disk, devicePath: $}]`, `/a/..`, `/a`, "Invalid volumeDevices[0].devicePath"},
		{`volumeDevices: [{name: disk, devicePath: /a}], volumeMounts: [{name: $, mountPath: /b}]`, `disk`, `dir`, "Invalid volumeDevices[0].name"},
		{`volumeDevices: [{name: disk, devicePath: /a}], volumeMounts: [{name: dir, mountPath: $}]`, `/a`, `/b`, "Invalid volumeDevices[0].devicePath"},
	})
}

func TestContainerSettings(t *testing.T) {
	const noEscalation = `securityContext: {allowPrivilegeEscalation: false, `
	testFaults(t, Deployment, containerFrame, containerPath, []fault{
		{`imagePullPolicy: $`, `always`, `Always`, "NotSupported imagePullPolicy"},
		{`securityContext: {runAsUser: $}`, `-1`, `0`, "Invalid securityContext.runAsUser"},
		{`securityContext: {seccompProfile: {type: $}}`, `runtime/default`, `RuntimeDefault`, "NotSupported securityContext.seccompProfile.type"},
		{noEscalation + `privileged: $}`, `true`, `false`, "Invalid securityContext.allowPrivilegeEscalation"},
		{noEscalation + `capabilities: {add: [$]}}`, `CAP_SYS_ADMIN`, `SYS_ADMIN`, "Invalid securityContext.allowPrivilegeEscalation"},
	})
}
