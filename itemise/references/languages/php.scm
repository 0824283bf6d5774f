[(named_label_statement) (goto_statement) (use_list) (declare_directive)] @skip
(namespace_use_declaration (namespace_name) @skip)
(namespace_definition name: (_)? @name) @namespace
(namespace_use_clause . [(name) (qualified_name)] @value alias: (_)? @alias) @import
(namespace_use_declaration (namespace_name) @prefix body: (_ (namespace_use_clause) @import))

[(class_declaration name: (_) @name) (trait_declaration name: (_) @name) (anonymous_class)]
  @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
[(base_clause (_) @base @parent) (class_interface_clause (_) @base)] @parts
[(declaration_list (use_declaration [(name) (qualified_name)] @base @first))
 (enum_declaration_list (use_declaration [(name) (qualified_name)] @base))] @parts
[(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
 (method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type)]
  @definition.function
[(anonymous_function parameters: (_) @parameters return_type: (_)? @type)
 (arrow_function parameters: (_) @parameters return_type: (_)? @type)] @function
(property_promotion_parameter type: (_)? @type name: (variable_name) @name) @promoted
(simple_parameter type: (_)? @type name: (_) @name) @parameter
(variadic_parameter type: (_)? @type name: (_) @name @rest) @parameter
(property_declaration type: (_)? @type (property_element name: (_ (name) @name)) @definition.variable @stored.in)
[(const_element . (name) @name) (enum_case name: (_) @name)] @definition.variable
((comment) @doc . [(method_declaration) (function_definition)] @addition)
((comment) @doc . (property_declaration (property_element) @addition))
((comment) @doc . (method_declaration parameters: (_ (simple_parameter) @among @addition)))
((comment) @doc . (function_definition parameters: (_ (simple_parameter) @among @addition)))

[(assignment_expression left: (variable_name) @name right: (_) @value)
 (reference_assignment_expression left: (variable_name) @name right: (_) @value)
 (augmented_assignment_expression left: (variable_name) @name operator: "??=" right: (_) @value)]
  @assignment
; Other code may assign to these.
[(global_declaration (variable_name) @name @assignment)
 (static_variable_declaration name: (variable_name) @name @assignment)]
(anonymous_function_use_clause (by_ref (variable_name) @shared))
((assignment_expression left: (member_access_expression object: (_) @_this name: (name) @name)
  right: (_) @value) @stored (#eq? @_this "$this"))
(foreach_statement . (_) @iterable . [(variable_name) @name @assignment
  (pair (variable_name) @name @assignment .)])
[(pair . (variable_name) @name @assignment) (list_literal (variable_name) @name @assignment)]
(catch_clause type: (_) @type name: (_) @name @assignment)

(object_creation_expression . [(name) (qualified_name) (relative_name)] @type) @new
(object_creation_expression (anonymous_class) @value) @transparent
(function_call_expression function: (_) @callee arguments: (_) @arguments) @call
[(member_call_expression object: (_) @receiver name: (name) @name arguments: (_) @arguments)
 (nullsafe_member_call_expression object: (_) @receiver name: (name) @name arguments: (_) @arguments)
 (scoped_call_expression scope: (_) @receiver name: (name) @name arguments: (_) @arguments)] @call
(argument name: (_) @skip)
[(member_access_expression object: (_) @receiver name: (name) @name)
 (nullsafe_member_access_expression object: (_) @receiver name: (name) @name)
 (scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @name) @skip)
 (class_constant_access_expression . (_) @receiver (name) @name .)] @member
(binary_expression operator: "instanceof" right: [(name) (qualified_name)] @type) @cast
[(attribute . (_) @type) (named_type (_) @type)] @cast
[(union_type (_) @type) (type_list (_) @type)] @union
(binary_expression left: (_) @value operator: "??" right: (_) @value) @union
(conditional_expression body: (_) @value alternative: (_) @value) @union
(subscript_expression . (_) @value) @element
[(optional_type (_) @value) (parenthesized_expression (_) @value) (clone_expression (_) @value)]
  @transparent
([(relative_scope) (name) (primitive_type)] @relative (#any-of? @relative "self" "static" "parent"))
[(qualified_name) (relative_name)] @qualified
(variable_name) @dollar
([(null) (primitive_type)] @null (#any-of? @null "null" "false"))
((primitive_type) @literal (#any-of? @literal "string" "int" "bool" "float" "array"))
(name) @reference
