(field_definition property: (_) @name value: (_) @value) @assignment
(_ (class_heritage (identifier) @base)) @derived
(formal_parameters (identifier) @local)
