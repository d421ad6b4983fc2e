# Valid objects of the built-in kinds that a bundle may ship, and how many variants of them to try.
- apiVersion: v1
  kind: Service
  variants: 1200
  samples:
    - metadata: {name: widget}
      spec:
        selector: {app: widget}
        sessionAffinity: ClientIP
        sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
        ports: [{name: https, port: 443, targetPort: 9443, protocol: TCP}, {name: quic, port: 443, targetPort: quic, protocol: UDP}]
    - {metadata: {name: widget}, spec: {clusterIP: None, sessionAffinity: None}}
    - {metadata: {name: widget}, spec: {type: ClusterIP, clusterIP: 10.96.0.10, externalIPs: [192.0.2.1], ports: [{port: 80}]}}
    - {metadata: {name: widget}, spec: {type: ExternalName, externalName: files.example.com.}}
    - metadata: {name: widget}
      spec: {type: NodePort, externalTrafficPolicy: Cluster, ports: [{name: a, port: 80, nodePort: 30001}, {name: b, port: 81, nodePort: 30002}]}
    - metadata: {name: widget}
      spec: {type: LoadBalancer, externalTrafficPolicy: Local, loadBalancerSourceRanges: [" 192.0.2.0/24"], ports: [{port: 80}]}

- apiVersion: v1
  kind: ConfigMap
  variants: 200
  samples:
    - {metadata: {name: widget}, data: {a: text, settings.yaml: ""}, binaryData: {A: AAEC}, immutable: false}
    - {metadata: {name: widget}, data: {a: text}, binaryData: {A: AAEC}, immutable: true}

- apiVersion: v1
  kind: Secret
  variants: 500
  samples:
    - {metadata: {name: widget}, data: {a: dGV4dA==}, immutable: true}
    - {metadata: {name: widget}, type: Opaque, stringData: {a: text}, immutable: true}
    - {metadata: {name: widget}, type: kubernetes.io/tls, data: {tls.crt: ""}, stringData: {tls.key: text}}
    - {metadata: {name: widget}, type: kubernetes.io/basic-auth, stringData: {password: text}}
    - {metadata: {name: widget}, type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: text}}
    - {metadata: {name: widget}, type: kubernetes.io/dockercfg, data: {.dockercfg: e30=}}
    - {metadata: {name: widget}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
    - {metadata: {name: widget, annotations: {kubernetes.io/service-account.name: widget}}, type: kubernetes.io/service-account-token}

- apiVersion: v1
  kind: ServiceAccount
  variants: 100
  samples:
    - {metadata: {name: widget}, imagePullSecrets: [{name: pull}], secrets: [{name: token}]}

- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  variants: 100
  samples:
    - {metadata: {name: "widget:reader"}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}

- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  variants: 300
  samples:
    - {metadata: {name: "widget:reader"}, rules: [{nonResourceURLs: [/metrics], verbs: [get]}, {apiGroups: [""], resources: [pods], verbs: [get]}]}
    - metadata: {name: widget}
      aggregationRule: {clusterRoleSelectors: [{matchLabels: {app: widget}, matchExpressions: [{key: tier, operator: In, values: [a]}]}]}

- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  variants: 300
  samples: &bindings
    - metadata: {name: "widget:reader"}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
      subjects:
        - {kind: ServiceAccount, name: widget, namespace: operators}
        - {kind: User, name: "system:anonymous", apiGroup: rbac.authorization.k8s.io}
        - {kind: Group, name: "system:authenticated"}
    - {metadata: {name: widget}, roleRef: {kind: ClusterRole, name: reader}}
    - {metadata: {name: widget}, roleRef: {kind: Role, name: reader}} # Not for a ClusterRoleBinding.

- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  variants: 300
  samples: *bindings

- apiVersion: policy/v1
  kind: PodDisruptionBudget
  variants: 300
  samples:
    - {metadata: {name: widget}, spec: {minAvailable: 1, selector: {matchLabels: {app: widget}}}}
    - {metadata: {name: widget}, spec: {maxUnavailable: 50%, selector: {matchExpressions: [{key: app, operator: In, values: [widget]}]}}}

- apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  variants: 200
  samples:
    - {metadata: {name: widget}, value: 1000, preemptionPolicy: Never, globalDefault: false}
    - {metadata: {name: widget}, value: 1000, preemptionPolicy: PreemptLowerPriority}

- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  variants: 600
  samples:
    - metadata: {name: widget}
      spec:
        podSelector: {matchLabels: {app: widget}}
        policyTypes: [Ingress, Egress]
        ingress:
          - ports: [{port: metrics, protocol: TCP}]
            from: [{podSelector: {}, namespaceSelector: {matchExpressions: [{key: team, operator: In, values: [a]}]}}]
        egress:
          - ports: [{port: 53, protocol: UDP}]
            to: [{ipBlock: {cidr: 192.0.0.0/16, except: [192.0.2.0/24]}}]
    - {metadata: {name: widget}, spec: {ingress: [{from: [{ipBlock: {cidr: "2001:db8::/32"}}, {podSelector: {matchLabels: {app: a}}}]}]}}
