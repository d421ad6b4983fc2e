# Every key of format 1.
version: 1
targets:
- openshift:4.16-4.17
- kubernetes:1.34
rules:
  webhook-port-mismatch: error
  practice-*: on
  practice-crd-rbac: off
ignore:
- rule: crd-invalid
  path: bundle/manifests/*.crd.yaml
  object: CustomResourceDefinition/widgets.*
  reason: the namespace is dropped at install
certificates:
- deployment: widget-manager
  container: manager
  dir: /tmp/k8s-webhook-server/serving-certs
  certName: tls.crt
  keyName: tls.key
