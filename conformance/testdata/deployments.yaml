# Valid Deployments. The pod's own fields are varied in templates.yaml.
- metadata: {name: widget, labels: {example.com/tier: control}, annotations: {Example.com/Note: any text}}
  spec:
    replicas: 2
    revisionHistoryLimit: 3
    minReadySeconds: 30
    progressDeadlineSeconds: 100
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
    selector: {matchLabels: {app: widget}}
    template: &template
      metadata: {labels: {app: widget, tier: control}}
      spec: {containers: [{name: manager, image: widget}]}
- metadata: {name: widget}
  spec:
    minReadySeconds: 599
    strategy: {type: Recreate}
    selector:
      matchExpressions:
        - {key: app, operator: In, values: [widget]}
        - {key: app, operator: NotIn, values: [gadget]}
        - {key: tier, operator: Exists}
        - {key: canary, operator: DoesNotExist}
    template: *template
- metadata: {name: widget.v2}
  spec:
    strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 25%}}
    selector: {matchLabels: {app: widget}}
    template: *template
