apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: widget-operator.v1.2.0
  annotations:
    alm-examples: |-
      [{"apiVersion": "shop.example.com/v1", "kind": "Widget", "metadata": {"name": "sample"}, "spec": {"size": 3}}]
    capabilities: Basic Install
    certified: false
    olm.skiprange: <1.2.0
    console.openshift.io/plugins: '["widgets",]'
    categories: Developer Tools
    operatorframework.io/suggested-namespace-template: |-
      {
        "apiVersion": "v1",
        "kind": "Namespace",
        "metadata": {
          "name": "widget-system",
          "labels": {
            "pod-security.kubernetes.io/enforce": "restricted"
          }
        }
      }
    operators.operatorframework.io/project_layout: go.kubebuilder.io/v4
spec:
  colour: red
  displayName: Widget Operator
  description: Keeps widgets in stock.
  version: 1.2.0
  replaces: widget-operator.v1.1.0
  minKubeVersion: 1.16.0
  provider:
    name: Example
  installModes:
  - type: OwnNamespace
    supported: false
  - type: SingleNamespace
    supported: false
  - type: MultiNamespace
    supported: false
  - type: AllNamespaces
    supported: true
  customresourcedefinitions:
    owned:
    - name: widgets.shop.example.com
      version: v1
      kind: Widget
      description: A widget to keep in stock.
  install:
    strategy: deployment
    spec:
      clusterPermissions:
      - serviceAccountName: widget-manager
        rules:
        - apiGroups: [shop.example.com]
          resources: [widgets]
      deployments:
      - name: widget-manager
        spec:
          selector:
            matchLabels:
              app: widget
          template:
            metadata:
              labels:
                app: widget
            spec:
              serviceAccountName: widget-manager
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              containers:
              - name: manager
                image: registry.example.com/widget-operator:1.2.0
                args:
                - --leader-elect
                ports:
                - name: webhook
                  containerPort: 9443
                resources:
                  requests:
                    cpu: 10m
                    memory: 64Mi
                securityContext:
                  capabilities:
                    drop:
                    - ALL
  webhookdefinitions:
  - type: ValidatingAdmissionWebhook
    generateName: validate-widget.shop.example.com
    deploymentName: widget-manager
    containerPort: 443
    targetPort: 9444
    webhookPath: /validate-widget
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    rules:
    - apiGroups: [shop.example.com]
      apiVersions: [v1]
      operations: [CREATE, UPDATE]
      resources: [widgets]
