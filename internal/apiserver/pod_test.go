package apiserver

import (
	"strings"
	"testing"
)

const (
	templateStart = `{metadata: {name: a}, spec: {` + validSelector + `, template: {metadata: {labels: {app: a}`
	bareFrame     = templateStart + `}, spec: {$}}}}`
	podFrame      = templateStart + `}, spec: {containers: [{name: a, image: a}], $}}}}`
	podPath       = "spec.template.spec."
)

func TestPodAlone(t *testing.T) {
	testFaults(t, Pod, `spec: {$}`, podPath, []fault{
		{`initContainers: [{image: $}]`, `"a "`, `a`, "Invalid initContainers[0].image"},
		{`hostNetwork: $, containers: [{ports: [{containerPort: 80}]}, {ports: [{containerPort: 80}]}]`, `true`, `false`, "Duplicate containers[1].ports[0].hostPort"},
	})
}

func TestContainerLists(t *testing.T) {
	testFaults(t, Deployment, bareFrame, podPath, []fault{
		{`containers: [$]`, ``, `{name: a, image: a}`, "Required containers"},
		{`containers: [{name: $, image: a}]`, `a.b`, `a-b`, "Invalid containers[0].name"},
		{`containers: [{name: a, image: $}]`, `""`, `" "`, "Required containers[0].image"},
		{`containers: [{name: a, image: a}], initContainers: [{name: $, image: a}]`, `a`, `b`, "Duplicate initContainers[0].name"},
		{`hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: $}]}]`, `81`, `0`, "Invalid containers[0].ports[0].hostPort"},
		{
			`$, containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 30}}}}]`,
			`terminationGracePeriodSeconds: 10`, `hostname: a`, "Invalid containers[0].lifecycle.preStop.sleep.seconds",
		},
	})
}

func TestPodSpec(t *testing.T) {
	testFaults(t, Deployment, podFrame, podPath, []fault{
		{`restartPolicy: $`, `Never`, `Always`, "NotSupported restartPolicy"},
		{`activeDeadlineSeconds: $`, `1`, `null`, "Forbidden activeDeadlineSeconds"},
		{`serviceAccountName: $`, `a_b`, `a.b`, "Invalid serviceAccountName"},
		{`serviceAccount: A, serviceAccountName: $`, `""`, `a`, "Invalid serviceAccount"},
		{`runtimeClassName: $`, `""`, `a`, "Invalid runtimeClassName"},
		{`readinessGates: [{conditionType: $}]`, `a b`, `a/B`, "Invalid readinessGates[0].conditionType"},
		{`initContainers: [{name: b, image: a, readinessProbe: {tcpSocket: {port: 1}}, $}]`, ``, `restartPolicy: Always`, "Forbidden initContainers[0].readinessProbe"},
	})
}

func TestDNS(t *testing.T) {
	testFaults(t, Deployment, podFrame, podPath, []fault{
		{`hostname: $`, `a.b`, `a`, "Invalid hostname"},
		{`hostAliases: [{ip: $}]`, `a`, `192.0.02.1`, "Invalid hostAliases[0].ip"},
		{`dnsPolicy: $`, `None`, `Default`, "Required dnsConfig"},
		{`dnsPolicy: None, dnsConfig: {nameservers: [$]}`, ``, `192.0.2.1`, "Required dnsConfig.nameservers"},
		{`dnsConfig: {nameservers: [192.0.2.1, 192.0.2.2, 192.0.2.3, $]}`, `192.0.2.4`, ``, "Invalid dnsConfig.nameservers"},
		{`dnsConfig: {searches: [., $]}`, `a b`, `_tcp.example.com.`, "Invalid dnsConfig.searches[1]"},
		{`dnsConfig: {options: [{name: $}]}`, `""`, `ndots`, "Required dnsConfig.options[0].name"},
	})
}

func TestPodSecurityContext(t *testing.T) {
	testFaults(t, Deployment, podFrame, podPath, []fault{
		{`hostPID: true, shareProcessNamespace: $`, `true`, `false`, "Invalid shareProcessNamespace"},
		{`securityContext: {supplementalGroups: [$]}`, `2147483648`, `2147483647`, "Invalid securityContext.supplementalGroups[0]"},
		{`securityContext: {sysctls: [{name: $}]}`, `net..a`, `net/a.b`, "Invalid securityContext.sysctls[0].name"},
		{`securityContext: {sysctls: [{name: a}, {name: $}]}`, `a`, `b`, "Duplicate securityContext.sysctls[1].name"},
		{`securityContext: {seccompProfile: {type: $}}`, `Localhost`, `Unconfined`, "Required securityContext.seccompProfile.localhostProfile"},
		{`securityContext: {seccompProfile: {type: $, localhostProfile: a}}`, `Unconfined`, `Localhost`, "Invalid securityContext.seccompProfile.localhostProfile"},
	})
}

func TestSecurityAnnotations(t *testing.T) {
	const (
		appArmor = "container.apparmor.security.beta.kubernetes.io/"
		frame    = templateStart + `, annotations: {$}}, spec: {securityContext: {seccompProfile: {type: RuntimeDefault}},
			containers: [{name: a, image: a, securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}}]}}}}`
	)
	testFaults(t, Deployment, frame, "spec.template.", []fault{
		{appArmor + `$: unconfined`, `b`, `a`, "Invalid metadata.annotations[" + appArmor + "b]"},
		{appArmor + `a: $`, `default`, `localhost/a`, "Invalid metadata.annotations[" + appArmor + "a]"},
		{podSeccompKey + `: $`, `localhost/../a`, `runtime/default`, "Invalid metadata.annotations[" + podSeccompKey + "]"},
		{podSeccompKey + `: $`, `unconfined`, `docker/default`, "Forbidden spec.securityContext.seccompProfile"},
		{containerSeccompPrefix + `a: $`, `localhost/b`, `localhost/a`, "Forbidden spec.containers[0].securityContext.seccompProfile"},
	})
}

func TestScheduling(t *testing.T) {
	const spread = `{maxSkew: 1, topologyKey: a, whenUnsatisfiable: `
	testFaults(t, Deployment, podFrame, podPath, []fault{
		{`nodeSelector: {a: $}`, `a b`, `""`, "Invalid nodeSelector[a]"},
		{`tolerations: [{operator: $}]`, `Equal`, `Exists`, "Invalid tolerations[0].operator"},
		{`tolerations: [{key: a, operator: $}]`, `In`, `Gt`, "NotSupported tolerations[0].operator"},
		{`tolerations: [{key: a, value: a, operator: $}]`, `Exists`, `""`, "Invalid tolerations[0].value"},
		{`tolerations: [{key: a, tolerationSeconds: 1, effect: $}]`, `NoSchedule`, `NoExecute`, "Invalid tolerations[0].effect"},
		{`topologySpreadConstraints: [{maxSkew: $, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]`, `0`, `1`, "Invalid topologySpreadConstraints[0].maxSkew"},
		{`topologySpreadConstraints: [` + spread + `DoNotSchedule}, ` + spread + `$}]`, `DoNotSchedule`, `ScheduleAnyway`, "Duplicate topologySpreadConstraints[1]"},
	})
}

func TestAffinity(t *testing.T) {
	const nodeTerms, podTerms = "nodeAffinity." + requiredTerms + ".nodeSelectorTerms", "podAntiAffinity." + preferredTerms + "[0]."
	node := func(terms string) string {
		return `affinity: {nodeAffinity: {` + requiredTerms + `: {nodeSelectorTerms: [` + terms + `]}}}`
	}
	pod := func(term string) string {
		return `affinity: {podAntiAffinity: {` + preferredTerms + `: [{` + term + `}]}}`
	}
	testFaults(t, Deployment, podFrame, podPath+"affinity.", []fault{
		{node(`$`), ``, `{}`, "Required " + nodeTerms},
		{node(`{matchExpressions: [{key: a, operator: In, values: [$]}]}`), ``, `a b`, "Required " + nodeTerms + "[0].matchExpressions[0].values"},
		{node(`{matchExpressions: [{key: a, operator: $, values: ["1"]}]}`), `Exists`, `Gt`, "Forbidden " + nodeTerms + "[0].matchExpressions[0].values"},
		{node(`{matchFields: [{key: $, operator: In, values: [a]}]}`), `name`, `metadata.name`, "Invalid " + nodeTerms + "[0].matchFields[0].key"},
		{pod(`weight: $, podAffinityTerm: {topologyKey: a}`), `101`, `100`, "Invalid " + podTerms + "weight"},
		{pod(`weight: 1, podAffinityTerm: {topologyKey: $}`), `""`, `a`, "Required " + podTerms + "podAffinityTerm.topologyKey"},
	})
}

func TestVolumes(t *testing.T) {
	testFaults(t, Deployment, podFrame, podPath+"volumes", []fault{
		{`volumes: [{name: a}, {name: $}]`, `a`, `b`, "Duplicate [1].name"},
		{`volumes: [{name: a}, {name: a, $}]`, ``, `image: {reference: a}`, "Duplicate [1].name"},
		{`volumes: [{name: a, emptyDir: {}, $}]`, `secret: {secretName: a}`, `ephemeral: {}`, "Forbidden [0].secret"},
		{`volumes: [{name: a, emptyDir: {sizeLimit: $}}]`, `-1`, `0`, "Forbidden [0].emptyDir.sizeLimit"},
		{`volumes: [{name: a, hostPath: {path: $}}]`, `/a/../b`, `/a..b`, "Invalid [0].hostPath.path"},
		{`volumes: [{name: a, secret: {secretName: a, defaultMode: $}}]`, `644`, `0644`, "Invalid [0].secret.defaultMode"},
		{`volumes: [{name: a, configMap: {name: a, items: [{key: a, path: $}]}}]`, `..a`, `a/..b`, "Invalid [0].configMap.items[0].path"},
		{`volumes: [{name: a, persistentVolumeClaim: {claimName: $}}]`, `""`, `a`, "Required [0].persistentVolumeClaim.claimName"},
		{`volumes: [{name: a, csi: {driver: A, nodePublishSecretRef: {$}}}]`, ``, `name: a`, "Required [0].csi.nodePublishSecretRef.name"},
		{`volumes: [{name: a, csi: {driver: $` + strings.Repeat("a", 63) + `}}]`, `a`, ``, "Invalid [0].csi.driver"},
		{`volumes: [{name: a, nfs: {server: a, path: $}}]`, `a`, `/a`, "Invalid [0].nfs.path"},
		{`volumes: [{name: a, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: $}}]}}]`, `spec.nodeName`, `metadata.labels`, "NotSupported [0].downwardAPI.items[0].fieldRef.fieldPath"},
		{`volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: $}}]}}]`, `599`, `600`, "Invalid [0].projected.sources[0].serviceAccountToken.expirationSeconds"},
		{
			`volumes: [{name: a, projected: {sources: [{secret: {name: a, items: [{key: a, path: a}]}}, {configMap: {name: a, items: [{key: a, path: $}]}}]}}]`,
			`a`, `b`, "Invalid [0].projected.sources[1].configMap.items[0].path",
		},
	})
}
