[(module_declaration) (break_statement) (continue_statement)] @skip
(labeled_statement . (identifier) @skip)
(package_declaration [(identifier) (scoped_identifier)] @name) @namespace
(import_declaration [(identifier) (scoped_identifier)] @value (asterisk)? @all) @import

[(class_declaration name: (_) @name) (record_declaration name: (_) @name)
 (class_declaration (superclass (_) @base)) (class_declaration (super_interfaces (_ (_) @base)))
 (record_declaration (super_interfaces (_ (_) @base)))] @definition.class
[(class_declaration (type_parameters (_ (type_identifier) @variable)))
 (record_declaration (type_parameters (_ (type_identifier) @variable)))
 (class_declaration (type_parameters (_ (type_bound (_) @bound))))] @definition.class
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)
 (interface_declaration (extends_interfaces (_ (_) @base)))
 (interface_declaration (type_parameters (_ (type_identifier) @variable)))
 (interface_declaration (type_parameters (_ (type_bound (_) @bound))))
 (interface_declaration body: (_ (method_declaration name: (_) @abstract !body)))]
  @definition.interface
[(enum_declaration name: (_) @name) (enum_declaration (super_interfaces (_ (_) @base)))]
  @definition.enum
(enum_constant name: (_) @name body: (_)? @body) @constant
(record_declaration (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @component))

[(method_declaration type: (_) @type name: (_) @name parameters: (_) @parameters)
 (annotation_type_element_declaration type: (_) @type name: (_) @name)
 (constructor_declaration name: (_) @name @constructor parameters: (_) @parameters)
 (method_declaration (type_parameters (_ (type_identifier) @variable)))
 (method_declaration (type_parameters (_ (type_bound (_) @bound))))
 (constructor_declaration (type_parameters (_ (type_identifier) @variable)))] @definition.function
(compact_constructor_declaration name: (_) @typename)
(lambda_expression parameters: (_) @parameters body: (_) @value) @function
(lambda_expression parameters: (identifier) @name @parameter)
(inferred_parameters (identifier) @name @parameter)
(formal_parameter type: (_) @type name: (_) @name dimensions: (_)? @array) @parameter
(spread_parameter (_) @type . (variable_declarator name: (_) @name @rest)) @parameter

(_ type: (_) @type declarator: (variable_declarator
  name: (_) @name dimensions: (_)? @array value: (_)? @value) @definition.variable)
[(resource type: (_) @type name: (_) @name value: (_) @value)
 (instanceof_expression right: (_) @type name: (_) @name)
 (catch_formal_parameter (catch_type) @type name: (_) @name)] @local
(type_pattern (_) @type . (identifier) @name) @local
(record_pattern_component (_) @type . (identifier) @name) @local
(record_pattern . (identifier) @typename)
(enhanced_for_statement type: (_) @type name: (_) @name @local value: (_) @iterable)
(catch_type (_) @type) @union
[(block) (constructor_body) (for_statement) (enhanced_for_statement) (catch_clause) (switch_block)
 (try_with_resources_statement) (switch_rule)] @scope
; A pattern's variable outlives its `if` only where the test is negated.
((if_statement condition: (_) @_test) @scope (#not-match? @_test "!\\s*\\("))
(while_statement) @scope
(switch_expression condition: (_) @value body: (_ (_ (switch_label (identifier) @name @label))))

(object_creation_expression type: (_) @type arguments: (_) @arguments (class_body)? @body) @new
(method_invocation object: (_)? @receiver name: (_) @name arguments: (_) @arguments) @call
(method_invocation object: (_) (super) @inherited) @call
(method_reference . (_) @receiver "::" (identifier)? @name) @handle
(field_access object: (_) @type field: (this)) @self
(field_access object: (_) @receiver field: (identifier) @name) @member
(scoped_identifier scope: (_) @receiver name: (_) @name) @path
(scoped_type_identifier . (_) @receiver (type_identifier) @name .) @path
[(annotation name: (identifier) @typename) (marker_annotation name: (identifier) @typename)]
(element_value_pair key: (_) @skip)
[(generic_type . (_) @type) (generic_type (type_arguments (_) @argument))] @generic
[(array_type element: (_) @type) (array_creation_expression type: (_) @type)] @sequence
(array_access array: (_) @value) @element
(cast_expression type: (_) @type) @cast
(ternary_expression consequence: (_) @value alternative: (_) @value) @union
(binary_expression left: (_) @value operator: ["+" "-" "*" "/" "%" "&" "|"] right: (_) @value) @union
[(parenthesized_expression (_) @value) (wildcard "extends" (_) @value) (annotated_type (_) @value .)
 (unary_expression operand: (_) @value) (assignment_expression left: (_) @value)
 (update_expression (_) @value)] @transparent
((type_identifier) @skip (#eq? @skip "var"))
(this) @self
(super) @super
[(integral_type) (floating_point_type) (boolean_type) (void_type)] @primitive
(string_literal) @literal @is.String
(character_literal) @literal @is.char
(class_literal) @literal @is.Class
([(decimal_integer_literal) (hex_integer_literal)] @literal @is.int (#not-match? @literal "[lL]$"))
([(decimal_integer_literal) (hex_integer_literal)] @literal @is.long (#match? @literal "[lL]$"))
((decimal_floating_point_literal) @literal @is.double (#not-match? @literal "[fF]$"))
((decimal_floating_point_literal) @literal @is.float (#match? @literal "[fF]$"))
[(true) (false) (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])]
  @literal @is.boolean
(null_literal) @null
(type_identifier) @typename
(identifier) @reference
