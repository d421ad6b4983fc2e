- id: olmlint
  name: olmlint
  description: Check the OLM bundles that hold the changed files.
  language: golang
  entry: olmlint check
  # Not every manifests/ is a bundle: an SDK project has config/manifests/.
  files: &bundle-files (^|/)bundle/(.+/)?(manifests|metadata)/[^/]+$
  # One process gets all the files, and checks each bundle once.
  require_serial: true

- id: olmlint-system
  name: olmlint
  description: The same, with the olmlint on PATH instead of one that pre-commit builds.
  language: system
  entry: olmlint check
  files: *bundle-files
  require_serial: true
