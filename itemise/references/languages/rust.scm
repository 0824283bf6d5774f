[(attribute_item) (inner_attribute_item) (lifetime) (label) (visibility_modifier)] @skip
(use_declaration argument: (_) @value) @import
(extern_crate_declaration name: (_) @name alias: (_)? @alias) @crate
(mod_item name: (_) @name body: (_)? @body) @module
(macro_definition name: (_) @name) @macro
(macro_invocation macro: (_) @name (token_tree) @tokens) @invocation

[(struct_item name: (_) @name) (union_item name: (_) @name)] @definition.class
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name) @variant
[(trait_item name: (_) @name)
 (trait_item bounds: (_ [(type_identifier) (generic_type) (scoped_type_identifier)] @base))]
  @definition.interface
(impl_item trait: (_)? @base type: (_) @owner) @extension
[(type_item name: (_) @name type: (_) @type) (associated_type name: (_) @name)] @definition.alias
(type_parameters (type_parameter name: (_) @variable)) @parts
(type_parameters (type_parameter bounds: (_ [(type_identifier) (generic_type)
  (scoped_type_identifier) (function_type)] @bound))) @parts
(where_clause (where_predicate bounds: (_ [(type_identifier) (generic_type)
  (scoped_type_identifier) (function_type)] @bound))) @parts
(ordered_field_declaration_list) @positions
(field_declaration name: (_) @name type: (_) @type) @definition.variable
[(const_item name: (_) @name type: (_) @type) (static_item name: (_) @name type: (_) @type)]
  @definition.variable
[(function_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
 (function_signature_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type)]
  @definition.function
(closure_expression parameters: (_) @parameters body: (_) @value) @function
(function_type parameters: (_) @parameters return_type: (_)? @type) @signature
(parameter pattern: (_) @pattern type: (_) @type) @parameter
(parameter pattern: (self)) @skip
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (struct_pattern)
  (tuple_struct_pattern) (mut_pattern) (ref_pattern) "_"] @pattern @parameter)

(let_declaration pattern: (_) @pattern type: (_)? @type value: (_)? @value) @matched
(let_condition pattern: (_) @pattern value: (_) @value) @matched
(for_expression pattern: (_) @pattern @matched value: (_) @iterable)
(match_expression value: (_) @value body: (_ (match_arm pattern: (_) @pattern @matched)))
(if_expression condition: (_) @test consequence: (_) @body) @branch
[(block) (while_expression) (for_expression) (match_arm)] @scope

(struct_expression name: (_) @type) @new
[(field_initializer field: (field_identifier) @key) (shorthand_field_initializer) @key]
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(field_expression value: (_) @receiver field: [(field_identifier) @name (integer_literal) @place]) @member
[(scoped_identifier path: (_)? @receiver name: (identifier) @name)
 (scoped_type_identifier path: (_)? @receiver name: (_) @name)] @path
[(crate) (super) (scoped_identifier name: (super))] @start
[(scoped_identifier path: (self) @start) (scoped_type_identifier path: (self) @start)]
(generic_type type: (_) @type) @generic
((generic_type type_arguments: (_ (_) @argument)) @generic (#not-match? @argument "^'"))
(type_binding name: (_) @skip)
(array_type element: (_) @type) @slice
[(tuple_type (_) @type) (tuple_expression (_) @value)] @tuple
[(index_expression . (_) @value) (try_expression (_) @value)] @element
(index_expression . (_) @value (range_expression)) @whole
(type_cast_expression type: (_) @type) @cast
[(reference_type type: (_) @value) (pointer_type type: (_) @value) (dynamic_type trait: (_) @value)
 (abstract_type trait: (_) @value) (bounded_type . (_) @value) (bracketed_type (_) @value)
 (qualified_type alias: (_) @value) (generic_function function: (_) @value)
 (generic_type_with_turbofish type: (_) @value) (reference_expression value: (_) @value)
 (unary_expression "*" (_) @value) (parenthesized_expression (_) @value) (await_expression (_) @value)]
  @transparent
(self) @self
([(identifier) (type_identifier)] @self (#eq? @self "Self"))
(primitive_type) @primitive
(string_literal) @literal
(type_identifier) @typename
(identifier) @reference
