# Valid specs of a ClusterServiceVersion. The first is also the frame for the pods of templates.yaml.
- displayName: Widget
  install:
    strategy: deployment
    spec:
      deployments:
        - name: widget
          label: {app: widget}
          spec: {selector: {matchLabels: {app: widget}}, template: {spec: {containers: [{name: manager, image: widget}]}}}
- displayName: Widget
  version: 1.0.0
  release: "1"
  minKubeVersion: 1.25.0
  icon: [{base64data: AAEC, mediatype: image/png}]
  installModes: [{type: AllNamespaces, supported: true}]
  relatedImages: [{name: manager, image: widget}]
  nativeAPIs: [{group: "", version: v1, kind: Pod}]
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  cleanup: {enabled: false}
  install:
    strategy: deployment
    spec:
      deployments: []
      permissions: [{serviceAccountName: widget, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}]
      clusterPermissions: [{serviceAccountName: widget, rules: [{nonResourceURLs: [/metrics], verbs: [get]}]}]
- install: {spec: {deployments: []}}
  customresourcedefinitions:
    owned:
      - name: widgets.example.com
        version: v1
        kind: Widget
        resources: [{name: widget, kind: Pod, version: v1}]
        specDescriptors: [{path: size, value: AAEC}]
  apiservicedefinitions:
    owned: [{name: gadgets, group: example.com, version: v1, kind: Gadget, containerPort: 443, statusDescriptors: [{path: phase}]}]
  webhookdefinitions:
    - generateName: widgets.example.com
      type: ValidatingAdmissionWebhook
      deploymentName: widget
      containerPort: 443
      targetPort: 9443
      sideEffects: None
      admissionReviewVersions: [v1]
      rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [widgets]}]
