(package_clause) @skip
(import_spec name: (_)? @alias path: (_) @value) @import

(type_spec name: (_) @name type: (interface_type) @structural) @definition.interface
(type_spec name: (_) @name) @definition.class
(type_spec type: (_) @underlying (#not-match? @underlying "^(struct|interface)\\b")) @definition.class
(type_spec (type_parameter_list (_ name: (_) @variable))) @definition.class
(type_spec (type_parameter_list (_ name: (_) @variable)) type: (interface_type)) @definition.interface
(struct_type) @definition.class
((interface_type) @structural) @definition.interface
(type_alias name: (_) @name type: (_) @type) @definition.alias
(field_declaration name: (_) @name type: (_) @type) @definition.variable
(field_declaration !name type: (_) @type) @embedded
(interface_type (type_elem . (_) @type .) @embedded)

[(function_declaration name: (_) @name parameters: (_) @parameters result: (_)? @type)
 (method_declaration name: (_) @name parameters: (_) @parameters result: (_)? @type)
 (method_elem name: (_) @name parameters: (_) @parameters result: (_)? @type)] @definition.function
(function_declaration (type_parameter_list (_ name: (_) @variable))) @definition.function
(method_declaration receiver: (_ (parameter_declaration type: [
  (type_identifier) @owner (generic_type type: (_) @owner)
  (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))) @definition.function
(method_declaration receiver: (_ (parameter_declaration type: [
  (generic_type (type_arguments (_ (_) @variable)))
  (pointer_type (generic_type (type_arguments (_ (_) @variable))))]))) @definition.function
(method_declaration receiver: (_ (parameter_declaration type: (_) @receiver) @parameter))
[(func_literal parameters: (_) @parameters result: (_)? @type)
 (function_type parameters: (_) @parameters result: (_)? @type)] @function
(_ result: (parameter_list) @results)
(parameter_declaration type: (_) @type) @parameter
(parameter_declaration name: (_) @name) @parameter
(variadic_parameter_declaration name: (_)? @name type: (_) @type @rest) @parameter

[(var_spec name: (identifier) @name) (const_spec name: (identifier) @name)
 (var_spec type: (_) @type) (const_spec type: (_) @type)
 (var_spec value: (_ (_) @value)) (const_spec value: (_ (_) @value))] @definition.variable
[(short_var_declaration left: (_ (identifier) @name)) (short_var_declaration right: (_ (_) @value))
 (receive_statement left: (_ (identifier) @name) ":=" right: (_) @value)] @local
(range_clause left: (_) @names ":=" right: (_) @value) @range
(type_switch_statement alias: (_ (_) @name)? value: (_) @value) @switch
[(block) (if_statement) (for_statement) (expression_switch_statement) (expression_case)
 (default_case) (communication_case)] @scope

(composite_literal type: (_) @type body: (_) @body) @filled
(literal_element (literal_value) @body @filled)
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(selector_expression operand: (_) @receiver field: (_) @name) @member
(qualified_type package: (_) @receiver name: (_) @name) @path
(generic_type type: (_) @type (type_arguments (_ . (_) @argument))) @generic
[(slice_type element: (_) @type) (array_type element: (_) @type) (channel_type value: (_) @type)
 (implicit_length_array_type element: (_) @type) (map_type key: (_) @index value: (_) @type)]
  @sequence
[(index_expression operand: (_) @value) (unary_expression operator: "<-" operand: (_) @value)]
  @element
[(type_assertion_expression type: (_) @type) (type_conversion_expression type: (_) @type)] @cast
[(pointer_type (_) @value) (parenthesized_type (_) @value) (parenthesized_expression (_) @value)
 (unary_expression operand: (_) @value) (slice_expression operand: (_) @value)] @transparent
[(interpreted_string_literal) (raw_string_literal) (int_literal)] @literal
(nil) @null
(type_identifier) @typename
[(identifier) (package_identifier)] @reference
