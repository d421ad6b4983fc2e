# Pieces of CRD schemas, by kind of fault. "sound" ones pass as a plain property, though not everywhere; "faulty" ones
# are their near misses. "values" are defaults and "rules" are CEL for an ancestor to carry, with @ for the piece;
# some of each fit the piece and some do not.
- about: types
  sound:
    - {type: string}
    - {type: string, nullable: true}
    - {x-kubernetes-int-or-string: true}
    - {x-kubernetes-preserve-unknown-fields: true}
  faulty: [{description: no type}, {type: text}, {type: "null"}, {type: array}, {x-kubernetes-preserve-unknown-fields: false}]
  values: [a, a, 1]
  rules: ["@ == 'a'", "@.size() < 9", "@ > 1"]
- about: defaults
  sound:
    - {type: integer, minimum: 1, maximum: 9}
    - {type: integer, minimum: 1, default: 1}
    - {type: integer, enum: [1, 2], default: 2}
  faulty:
    - {type: integer, minimum: 1, default: 0}
    - {type: integer, default: "1"}
    - {type: integer, default: 1.5}
    - {type: integer, enum: [1, 2], default: 3}
  values: [1, 2, 0, a]
  rules: ["@ > 0", "@ > 1", "@ == 'a'"]
- about: defaults of objects
  sound:
    - {type: object, required: [a], properties: {a: {type: string}}}
    - {type: object, properties: {a: {type: string}}, default: {a: b}}
    - {type: object, x-kubernetes-preserve-unknown-fields: true, default: {b: c}}
  faulty:
    - {type: object, required: [a], properties: {a: {type: string}}, default: {}}
    - {type: object, properties: {a: {type: string}}, default: {b: c}}
  values: [{a: b}, {a: b}, {}, {b: c}, {a: 1}]
  rules: ["has(@.a)", "@.a != 'c'", "has(@.b)"]
- about: patterns and formats
  sound:
    - {type: string, pattern: "^(?:a|b)+$", maxLength: 8}
    - {type: string, pattern: "^a", default: ab}
    - {type: string, format: no-such-format}
  faulty:
    - {type: string, pattern: "^(?!a)"}
    - {type: string, pattern: "(a)\\1"}
    - {type: string, pattern: "^a", default: ba}
    - {type: string, format: date, default: today}
  values: [ab, ab, c]
  rules: ["@.startsWith('a')", "@.matches('^a+b*$')", "@.matches('(')"]
- about: list types
  sound:
    - {type: array, items: {type: string}}
    - {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: string, maxLength: 8}}
    - {type: array, x-kubernetes-list-type: atomic, uniqueItems: false, items: {type: string}}
  faulty:
    - {type: array, uniqueItems: true, items: {type: string}}
    - {type: array, x-kubernetes-list-type: bag, items: {type: string}}
    - {type: array, x-kubernetes-list-type: set, items: {type: object}}
    - {type: string, x-kubernetes-list-type: set}
    - {type: array, items: [{type: string}]}
  values: [[a], [], [a, a], [1]]
  rules: ["@.size() < 3", "@.all(a, @.exists(b, a.contains(b)))", "@[0] > 1"]
- about: keys of lists
  sound:
    - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: &keyed {type: object, required: [a], properties: {a: {type: string}}}}
    - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object, properties: {a: {type: string, default: b}}}}
  faulty:
    - {type: array, x-kubernetes-list-type: map, items: *keyed}
    - {type: array, x-kubernetes-list-map-keys: [a], items: *keyed}
    - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b], items: *keyed}
    - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, a], items: *keyed}
    - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object, properties: {a: {type: string}}}}
  values: [[{a: b}], [], [{a: 1}]]
  rules: ["@.all(i, has(i.a))", "@.all(i, has(i.b))"]
- about: maps
  sound:
    - {type: object, additionalProperties: {type: string}}
    - {type: object, x-kubernetes-map-type: atomic, properties: {a: {type: string}}}
    - {type: object, x-kubernetes-map-type: granular, additionalProperties: true}
  faulty:
    - {type: object, properties: {a: {type: string}}, additionalProperties: {type: string}}
    - {type: object, properties: {a: {type: string}}, additionalProperties: false}
    - {type: object, x-kubernetes-map-type: merged}
    - {type: object, patternProperties: {a: {type: string}}}
    - {type: object, $ref: "#/definitions/a"}
    - {type: object, definitions: {a: {type: string}}}
  values: [{a: b}, {}, {a: 1}]
  rules: ["has(@.a)", "@.a == 1"]
- about: junctors
  sound:
    - {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
    - {type: object, properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}
    - {type: object, properties: {a: {type: string}}, allOf: [{properties: {a: {minLength: 1}}}], not: {required: [b]}}
  faulty:
    - {x-kubernetes-int-or-string: true, anyOf: [{type: string}, {type: integer}]}
    - {anyOf: [{type: integer}, {type: string}]}
    - {type: object, oneOf: [{description: a, required: [a]}]}
    - {type: object, allOf: [{default: {}}]}
    - {type: object, not: {nullable: true}}
    - {type: object, anyOf: [{x-kubernetes-validations: [{rule: "true"}]}]}
  values: [{a: b}, {a: b, b: c}, 1]
  rules: ["@ == @", "has(@.a)"]
- about: metadata and embedded resources
  sound:
    - {type: object, properties: {name: {type: string, maxLength: 20}}}
    - {type: object, properties: {name: {type: string, default: a}}}
    - {type: object, properties: {labels: {type: object, additionalProperties: {type: string, default: a}}}}
    - {type: object, properties: {kind: {type: integer}, metadata: {type: string}}}
    - {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  faulty:
    - {type: object, x-kubernetes-embedded-resource: true}
    - {type: string, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
    - {type: object, x-kubernetes-embedded-resource: true, properties: {kind: {type: integer}}}
  values: [{name: a}, {}, {apiVersion: v1, kind: Pod}]
  rules: ["has(@.name)", "@.kind == 'Pod'"]
- about: CEL that compiles or does not
  sound:
    - {type: integer, x-kubernetes-validations: [{rule: self > 0, message: too small}]}
    - {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}
    - {type: integer, default: 1, x-kubernetes-validations: [{rule: self > 0, messageExpression: "'too small'", reason: FieldValueForbidden}]}
    - {type: integer, x-kubernetes-validations: [{rule: oldSelf.orValue(0) <= self, optionalOldSelf: true}]}
  faulty:
    - {type: integer, x-kubernetes-validations: [{rule: "self >"}]}
    - {type: integer, x-kubernetes-validations: [{rule: self + 1}]}
    - {type: integer, x-kubernetes-validations: [{rule: ""}]}
    - {type: string, x-kubernetes-validations: [{rule: self > 0, message: too small}]}
    - {type: integer, default: 0, x-kubernetes-validations: [{rule: self > 0}]}
    - {type: integer, x-kubernetes-validations: [{rule: self > 0, messageExpression: self}]}
    - {type: integer, x-kubernetes-validations: [{rule: self > 0, reason: TooSmall}]}
    - {type: integer, x-kubernetes-validations: [{rule: self > 0, fieldPath: .a}]}
    - {type: integer, x-kubernetes-validations: [{rule: self > 0, optionalOldSelf: true}]}
  values: [1, 1, 0]
  rules: ["@ < 9", "@.a"]
- about: CEL's cost, which grows with the lists above a rule and adds up over the copies
  sound:
    - {type: array, maxItems: 10, items: {type: integer}, x-kubernetes-validations: &pairs [{rule: "self.all(a, self.all(b, a <= b))"}]}
    - {type: array, maxItems: 1000, items: {type: integer}, x-kubernetes-validations: *pairs}
    - {type: array, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, a > 0)"}]}
  faulty:
    - {type: array, maxItems: 2000, items: {type: integer}, x-kubernetes-validations: *pairs}
    - {type: array, items: {type: integer}, x-kubernetes-validations: *pairs}
  values: [[1], [2, 1]]
  rules: ["@.size() > 0", "@.all(a, @.all(b, a != b + 9))"]
