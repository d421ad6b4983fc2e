package config

// Starter is a config that changes nothing, with an example of each setting.
const Starter = `# Settings for olmlint. Remove the # before a setting to use it.
version: 1

# The clusters to check against. Without any, each bundle's own claims decide.
# targets:
# - openshift:4.16-4.20
# - kubernetes:1.34

# A severity (error, warning, note), on or off, for a rule or a glob. "olmlint rules" lists them.
# rules:
#   psa-level-undeclared: error
#   practice-*: on

# Findings to leave out, by rule, path and object.
# ignore:
# - rule: webhook-port-mismatch
#   object: validate.example.com
#   reason: the server listens on a port that it does not declare

# Where a container reads its serving certificate, if that is set in its code.
# certificates:
# - deployment: controller-manager
#   dir: /apiserver.local.config/certificates
#   certName: apiserver.crt
#   keyName: apiserver.key
`
