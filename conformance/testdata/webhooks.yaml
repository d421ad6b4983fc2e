# Valid entries of a CSV's webhookdefinitions, without names and ports.
- type: ValidatingAdmissionWebhook
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: None
  failurePolicy: Fail
  matchPolicy: Exact
  timeoutSeconds: 10
  webhookPath: /validate-example-com-v1-widget
  objectSelector: {matchLabels: {app: widget}, matchExpressions: [{key: tier, operator: In, values: [control]}]}
  rules:
    - {operations: [CREATE, UPDATE], apiGroups: [example.com], apiVersions: [v1], resources: [widgets, widgets/status], scope: Namespaced}
- type: MutatingAdmissionWebhook
  admissionReviewVersions: [v1beta1, v2]
  sideEffects: NoneOnDryRun
  failurePolicy: Ignore
  matchPolicy: Equivalent
  reinvocationPolicy: IfNeeded
  rules:
    - {operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"], scope: "*"}
    - {operations: [CONNECT, DELETE], apiGroups: [""], apiVersions: [v1], resources: ["*", pods/exec, "*/scale", "widgets/*"], scope: Cluster}
- type: ConversionWebhook
  admissionReviewVersions: [v1]
  sideEffects: Unknown
  webhookPath: /convert
