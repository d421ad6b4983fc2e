# Valid CRDs. Their schemas are varied in schemas.yaml.
- metadata: {name: widgets.shop.example.com}
  spec:
    group: shop.example.com
    scope: Namespaced
    names: {kind: Widget, listKind: WidgetList, plural: widgets, singular: widget, shortNames: [wd], categories: [shop]}
    versions:
      - name: v1
        served: true
        storage: true
        schema: &schema {openAPIV3Schema: {type: object, properties: {color: {type: string}}}}
        subresources:
          status: {}
          scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}
        additionalPrinterColumns: [{name: Size, type: integer, format: int32, priority: 1, jsonPath: .spec.size}]
        selectableFields: [{jsonPath: .color}]
- metadata: {name: widgets.shop.example.com, labels: {tier: control}}
  spec:
    group: shop.example.com
    scope: Cluster
    names: {kind: Widget, plural: widgets}
    versions:
      - {name: v1beta1, served: false, storage: false, deprecated: true, deprecationWarning: use v1, schema: *schema}
      - {name: v1, served: true, storage: true, schema: *schema}
    conversion:
      strategy: Webhook
      webhook:
        conversionReviewVersions: [v1]
        clientConfig: {service: {namespace: widget-system, name: widget-service, path: /convert, port: 443}}
- metadata: {name: widgets.shop.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}}
  spec:
    group: shop.k8s.io
    scope: Namespaced
    names: {kind: Widget, plural: widgets}
    conversion: {strategy: None}
    versions: [{name: v1, served: true, storage: true, schema: *schema}]
