# Namespace templates. The first three are valid; the rest hold what edits of those would not reach.
- apiVersion: v1
  kind: Namespace
  metadata:
    name: widget-system
    labels:
      pod-security.kubernetes.io/enforce: restricted
      pod-security.kubernetes.io/enforce-version: v1.25
      pod-security.kubernetes.io/warn: baseline
      pod-security.kubernetes.io/audit-version: latest
      example.com/team: shop
    annotations: {Example.com/Note: any text}
- metadata:
    name: widget-system
    labels: {pod-security.kubernetes.io/enforce: baseline, kubernetes.io/metadata.name: another, team: null}
- apiVersion: v1
  kind: Namespace
  metadata: {name: widget-system, namespace: shop, finalizers: [example.com/keep]}
  spec: {finalizers: [kubernetes, example.com/keep]}
  status: {phase: Active}
- {kind: namespace, metadata: {name: a}}
- {apiVersion: core/v1, metadata: {name: a}}
- {Metadata: {name: a}}
- metadata: {name: 1}
- metadata: {name: a, labels: [a]}
- metadata: {name: a, labels: {team: true}}
- metadata: {name: a, annotations: {size: 1}}
- metadata: {name: a, labels: {pod-security.kubernetes.io/enforce: Restricted}}
- metadata: {name: a, labels: {pod-security.kubernetes.io/enforce: null}}
- metadata: {name: a, labels: {pod-security.kubernetes.io/enforced: restricted}}
- metadata: {name: a, labels: {pod-security.kubernetes.io/warn-version: "1.25"}}
- metadata: {name: a, labels: {pod-security.kubernetes.io/warn-version: v1.025}}
- metadata: {name: a, labels: {pod-security.kubernetes.io/audit-version: v1.25.0}}
- metadata: {name: a, labels: {pod-security.kubernetes.io/enforce-version: v1.99}}
- {apiVersion: /v1, metadata: {name: a, finalizers: [orphan]}, spec: {finalizers: [foregroundDeletion]}}
- metadata: {name: a, finalizers: [orphan, foregroundDeletion]}
- {metadata: {name: a}, spec: {finalizers: [orphan, foregroundDeletion]}}
