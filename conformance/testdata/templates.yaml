# Pod templates that a Deployment may hold, each about one family of checks.
- metadata:
    labels: {example.com/tier: control}
    annotations:
      example.com/note: any text
      container.apparmor.security.beta.kubernetes.io/manager: runtime/default
      container.apparmor.security.beta.kubernetes.io/setup: localhost/setup
      container.seccomp.security.alpha.kubernetes.io/manager: localhost/manager.json
      seccomp.security.alpha.kubernetes.io/pod: docker/default
  spec:
    restartPolicy: Always
    serviceAccountName: widget
    runtimeClassName: sandbox
    priorityClassName: high
    terminationGracePeriodSeconds: 10
    imagePullSecrets: [{name: pull}]
    readinessGates: [{conditionType: example.com/ready}]
    initContainers: [{name: setup, image: widget, imagePullPolicy: Never, terminationMessagePolicy: File}]
    containers:
      - {name: manager, image: widget, imagePullPolicy: Always, terminationMessagePolicy: FallbackToLogsOnError}
      - {name: proxy, image: proxy, imagePullPolicy: IfNotPresent, command: [proxy], workingDir: /}

# Ports.
- spec:
    initContainers: [{name: setup, image: widget, ports: [{containerPort: 80, hostPort: 80}]}]
    containers:
      - name: manager
        image: widget
        ports:
          - {name: http, containerPort: 8080, hostPort: 80}
          - {name: dns, containerPort: 53, hostPort: 80, protocol: UDP}
      - {name: proxy, image: proxy, ports: [{name: http, containerPort: 8080, hostPort: 80, hostIP: 192.0.2.1, protocol: TCP}]}
- spec:
    hostNetwork: true
    dnsPolicy: ClusterFirstWithHostNet
    initContainers: [{name: setup, image: widget, ports: [{containerPort: 80}]}]
    containers:
      - {name: manager, image: widget, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 8080}]}
      - {name: proxy, image: proxy, ports: [{containerPort: 8080, protocol: SCTP}]}

# Environment.
- spec:
    serviceAccount: widget
    containers:
      - name: manager
        image: widget
        env:
          - {name: PLAIN, value: text}
          - {name: NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
          - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.host}}}
          - {name: ADDRESSES, valueFrom: {fieldRef: {fieldPath: status.podIPs}}}
          - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
          - {name: TARGETS, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}}}
          - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
          - {name: MEMORY, valueFrom: {resourceFieldRef: {containerName: manager, resource: requests.memory, divisor: 1Mi}}}
          - {name: PAGES, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 1k}}}
          - {name: SETTING, valueFrom: {configMapKeyRef: {name: settings, key: level}}}
          - {name: TOKEN, valueFrom: {secretKeyRef: {name: credentials, key: token, optional: true}}}
        envFrom: [{prefix: APP_, configMapRef: {name: settings}}, {secretRef: {name: credentials}}]

# Resources.
- spec:
    initContainers:
      - {name: setup, image: widget, resources: {limits: {hugepages-2Mi: 4Mi, memory: 1Gi}, requests: {hugepages-2Mi: 4Mi}}}
    containers:
      - name: manager
        image: widget
        resources:
          limits: {cpu: "1", memory: 1Gi, ephemeral-storage: 1Gi, example.com/gpu: "1", kubernetes.io/batteries: 1500m}
          requests: {cpu: 100m, memory: 64Mi, example.com/gpu: "1"}

# Probes and hooks.
- spec:
    initContainers: [{name: setup, image: widget}]
    containers:
      - name: manager
        image: widget
        livenessProbe:
          httpGet: {path: /healthz, port: 8081, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}
          initialDelaySeconds: 1
          timeoutSeconds: 1
          periodSeconds: 10
          successThreshold: 1
          failureThreshold: 3
        readinessProbe: {tcpSocket: {port: health}, successThreshold: 2}
        startupProbe: {exec: {command: [started]}, successThreshold: 1}
        lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {httpGet: {port: health, scheme: HTTP}}}
      - name: proxy
        image: proxy
        livenessProbe: {exec: {command: [live]}}
        readinessProbe: {httpGet: {port: 80}}
        startupProbe: {tcpSocket: {port: 80}}
        lifecycle: {postStart: {tcpSocket: {port: 80}}, preStop: {exec: {command: [drain]}}}
- spec:
    initContainers: [{name: sidecar, image: proxy, restartPolicy: Always, readinessProbe: {tcpSocket: {port: 80}}}]
    containers: [{name: manager, image: widget, livenessProbe: {grpc: {port: 9000}}, lifecycle: {preStop: {sleep: {seconds: 5}}}}]

# Mounts.
- spec:
    volumes:
      - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Mi}}
      - {name: logs, hostPath: {path: /var/log, type: Directory}}
      - {name: disk, persistentVolumeClaim: {claimName: disk}}
    containers:
      - name: manager
        image: widget
        securityContext: {privileged: true}
        volumeDevices: [{name: disk, devicePath: /dev/disk}]
        volumeMounts:
          - {name: scratch, mountPath: /tmp, subPath: tmp, mountPropagation: None}
          - {name: logs, mountPath: /logs, subPathExpr: $(NAME), mountPropagation: Bidirectional}

# Volume sources.
- spec:
    containers: [{name: manager, image: widget}]
    volumes:
      - {name: secret, secret: {secretName: tls, defaultMode: 0400, items: [{key: tls.crt, path: cert, mode: 0400}]}}
      - {name: settings, configMap: {name: settings, defaultMode: 0644, items: [{key: level, path: etc/level}]}}
      - {name: driver, csi: {driver: Store.example.com, nodePublishSecretRef: {name: credentials}}}
      - {name: share, nfs: {server: files.example.com, path: /exports}}
      - {name: sourceless}
      - name: facts
        downwardAPI:
          defaultMode: 0644
          items:
            - {path: labels, fieldRef: {fieldPath: metadata.labels}}
            - {path: cpu, resourceFieldRef: {containerName: manager, resource: limits.cpu}}
- spec:
    containers: [{name: manager, image: widget}]
    volumes:
      - name: projected
        projected:
          defaultMode: 0644
          sources:
            - secret: {name: tls, items: [{key: tls.crt, path: cert}]}
            - configMap: {name: settings, items: [{key: level, path: level}]}
            - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
            - serviceAccountToken: {path: token, audience: widget, expirationSeconds: 3600}

# Security contexts.
- spec:
    shareProcessNamespace: true
    hostPID: false
    securityContext:
      runAsUser: 1000
      runAsGroup: 1000
      fsGroup: 1000
      supplementalGroups: [2000]
      seccompProfile: {type: RuntimeDefault}
      sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}, {name: kernel.shm_rmid_forced, value: "1"}]
    containers:
      - name: manager
        image: widget
        securityContext:
          runAsUser: 1000
          runAsGroup: 0
          privileged: false
          allowPrivilegeEscalation: false
          capabilities: {add: [SYS_ADMIN], drop: [ALL]}
          seccompProfile: {type: Localhost, localhostProfile: profiles/widget.json}
      - name: proxy
        image: proxy
        securityContext: {procMount: Default, capabilities: {add: [CAP_SYS_ADMIN]}, seccompProfile: {type: Unconfined}}
- metadata:
    annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined, container.seccomp.security.alpha.kubernetes.io/manager: localhost/a}
  spec:
    hostPID: true
    hostIPC: true
    securityContext: {seccompProfile: {type: Unconfined}}
    containers: [{name: manager, image: widget, securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}}]

# Names and DNS.
- spec:
    hostname: widget
    subdomain: operators
    hostAliases: [{ip: 192.0.2.1, hostnames: [files.example.com]}]
    dnsPolicy: None
    dnsConfig: {nameservers: [192.0.2.1, 192.0.2.2, "2001:db8::1"], searches: [example.com.], options: [{name: ndots, value: "2"}]}
    containers: [{name: manager, image: widget}]

# Scheduling.
- spec:
    nodeName: node.example.com
    nodeSelector: {kubernetes.io/os: linux}
    containers: [{name: manager, image: widget}]
    tolerations:
      - {operator: Exists}
      - {key: dedicated, operator: Equal, value: operators, effect: NoSchedule}
      - {key: example.com/gone, effect: NoExecute, tolerationSeconds: 30}
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: widget}}}
      - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
- spec:
    containers: [{name: manager, image: widget}]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions: [{key: arch, operator: In, values: [amd64, arm64]}, {key: cores, operator: Gt, values: ["2"]}]
              matchFields: [{key: metadata.name, operator: NotIn, values: [node]}]
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
- spec:
    containers: [{name: manager, image: widget}]
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, namespaces: [operators], labelSelector: {matchLabels: {app: store}}}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm: {topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: In, values: [widget]}]}}

# What only the pod is refused for.
- spec: {containers: [{name: manager, image: "widget "}]}
