# Valid pod templates that use fields which the oldest supported servers lack.
- spec:
    os: {name: linux}
    hostUsers: false
    setHostnameAsFQDN: true
    schedulingGates: [{name: example.com/quota}]
    resourceClaims: [{name: gpu, resourceClaimName: gpu}]
    resources: {limits: {cpu: "2", memory: 1Gi}}
    securityContext: {appArmorProfile: {type: RuntimeDefault}, fsGroupChangePolicy: Always, supplementalGroupsPolicy: Strict}
    dnsConfig: {searches: [., _tcp.example.com]}
    initContainers:
      - {name: sidecar, image: proxy, restartPolicy: Always, startupProbe: {grpc: {port: 9000}}, lifecycle: {preStop: {sleep: {seconds: 0}}}}
    containers:
      - name: manager
        image: widget
        env: [{name: "1st name", value: text}, {name: HOSTS, valueFrom: {fieldRef: {fieldPath: status.hostIPs}}}]
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
        resources: {claims: [{name: gpu}]}
        securityContext: {procMount: Unmasked}
        livenessProbe: {tcpSocket: {port: 80}, terminationGracePeriodSeconds: 5}
- spec:
    topologySpreadConstraints:
      - {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app]}
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {}, namespaceSelector: {}, mismatchLabelKeys: [app]}]
    volumes:
      - {name: models, image: {reference: models}}
      - {name: trust, projected: {sources: [{clusterTrustBundle: {name: roots, path: roots.pem}}]}}
      - name: disk
        ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}}}
    containers:
      - name: manager
        image: widget
        volumeDevices: [{name: disk, devicePath: /dev/disk}]
        volumeMounts: [{name: models, mountPath: /models, readOnly: true, recursiveReadOnly: IfPossible}]
