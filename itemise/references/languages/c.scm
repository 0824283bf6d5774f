[(preproc_include) (preproc_call) (attribute_declaration) (attribute_specifier)
 (placeholder_type_specifier) (template_parameter_list)] @skip
(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name parameters: (_) @parameters) @macro
(namespace_definition "inline"? @inline name: (_)? @name body: (_) @body) @namespace
(using_declaration "namespace"? @all (_) @value .) @import
(namespace_alias_definition name: (_) @alias (namespace_identifier) @value .) @import

[(struct_specifier body: (_)) (class_specifier body: (_)) (union_specifier body: (_))] @definition.class
(enum_specifier body: (_)) @definition.enum
((enum_specifier) @unscoped @addition (#not-match? @unscoped "^enum\\s+(class|struct)\\b"))
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base) @parts
(template_declaration parameters: (_ [(type_parameter_declaration (_) @variable)
  (optional_type_parameter_declaration name: (_) @variable)
  (variadic_type_parameter_declaration (_) @variable)
  (parameter_declaration declarator: (identifier) @variable)]) (_) @addition .)
(enumerator name: (_) @name) @definition.variable
(alias_declaration name: (_) @name type: (_) @type) @definition.alias
[(declaration) (field_declaration) (function_definition) (type_definition) (parameter_declaration)
 (optional_parameter_declaration) (variadic_parameter_declaration)] @declaration
(optional_parameter_declaration default_value: (_) @optional) @declaration
(declaration value: (_) @value) @declaration
((storage_class_specifier) @static @parts (#eq? @static "static"))
((storage_class_specifier) @extern @parts (#eq? @extern "extern"))
(parameter_list "..." @rest @parameter)
(lambda_expression) @function
(lambda_expression declarator: (_ parameters: (_) @parameters)) @function
(lambda_capture_initializer left: (_) @name right: (_) @value) @local
(for_range_loop type: (_) @type declarator: [(identifier) @name @local
  (reference_declarator (identifier) @name @local) (pointer_declarator (identifier) @name @local)]
  right: (_) @iterable)
(for_range_loop declarator: (_ (structured_binding_declarator (identifier) @name @local)))
[(compound_statement) (for_statement) (for_range_loop) (if_statement) (while_statement)
 (catch_clause)] @scope

(new_expression type: (_) @type arguments: (_)? @arguments) @new
(compound_literal_expression type: (_) @type value: (_) @value) @new
(initializer_list) @list
(init_declarator declarator: (array_declarator) value: (initializer_list) @array @list)
(field_initializer . (field_identifier) @name (_) @arguments) @initializer
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(field_expression argument: (_) @receiver operator: ["->" @arrow "."] field: (_) @name) @member
[(qualified_identifier) (template_type) (template_function)] @qualified
(subscript_expression argument: (_) @value @index) @pointed
(pointer_expression operator: "*" argument: (_) @value) @pointed
(cast_expression type: (_) @type) @cast
(conditional_expression consequence: (_) @value alternative: (_) @value) @union
[(type_descriptor type: (_) @value) (parenthesized_expression (_) @value)
 (pointer_expression operator: "&" argument: (_) @value) (struct_specifier name: (_) @value !body)
 (union_specifier name: (_) @value !body) (enum_specifier name: (_) @value !body)
 (class_specifier name: (_) @value !body)] @transparent
(this) @self
[(primitive_type) (sized_type_specifier)] @primitive
[(true) (false)] @literal @is.bool
(null) @null
(type_identifier) @typename
[(identifier) (namespace_identifier)] @reference
