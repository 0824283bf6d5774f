[(goto_statement) (implicit_type) (extern_alias_directive)] @skip
(labeled_statement . (identifier) @skip)
(tuple_element name: (_) @skip)
(attribute_argument name: (_) @skip)
(subpattern . (identifier) @skip . (_))
(anonymous_object_creation_expression (identifier) @skip . "=")
(type_parameter_constraints_clause . (identifier) @skip)
(using_directive name: (_) @alias (_) @value .) @import
(using_directive !name (_) @value @all .) @import
[(namespace_declaration name: (_) @name body: (_) @body)
 (file_scoped_namespace_declaration name: (_) @name)] @namespace

[(class_declaration name: (_) @name) (struct_declaration name: (_) @name)
 (record_declaration name: (_) @name)] @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(base_list [(identifier) (generic_name) (qualified_name)] @base) @parts
(base_list (primary_constructor_base_type type: (_) @base)) @parts
(type_parameter_list (type_parameter name: (_) @variable)) @parts
(type_parameter_constraints_clause (type_parameter_constraint type: (_) @bound)) @parts
((modifier) @partial @parts (#eq? @partial "partial"))
(delegate_declaration name: (_) @name) @definition.class
(enum_member_declaration name: (_) @name) @constant
(property_declaration type: (_) @type name: (_) @name @property) @definition.variable
[(property_declaration value: (_) @value) (property_declaration accessors: (_) @accessors)]
  @definition.variable
(event_declaration type: (_) @type name: (_) @name) @definition.variable
[(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.variable))
 (class_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.variable))
 (struct_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.variable))]
(delegate_declaration parameters: (_) @parameters @function)
(variable_declaration type: (_) @type (variable_declarator name: (_) @name) @definition.variable)
(variable_declarator name: (_) "=" (_) @value) @definition.variable
(property_declaration type: (_) @type accessors: (_ (accessor_declaration) @accessor))
(accessor_declaration) @accessor
(indexer_declaration type: (_) @type parameters: (_) @parameters) @indexer

[(method_declaration returns: (_) @type name: (_) @name parameters: (_) @parameters)
 (local_function_statement type: (_) @type name: (_) @name parameters: (_) @parameters)
 (constructor_declaration name: (_) @name @constructor parameters: (_) @parameters)]
  @definition.function
(destructor_declaration name: (_) @typename)
((constructor_declaration (modifier) @static) @addition (#eq? @static "static"))
[(operator_declaration parameters: (_) @parameters) (anonymous_method_expression)
 (conversion_operator_declaration parameters: (_) @parameters)
 (lambda_expression parameters: (_) @parameters body: (_) @value)] @function
(implicit_parameter) @name @parameter
(parameter type: (_)? @type name: (_) @name) @parameter
(parameter "=" @optional) @parameter
((parameter (modifier) @extended) @parameter (#eq? @extended "this"))
(parameter_list type: (array_type type: (_) @type) name: (_) @name @rest @parameter)

(foreach_statement type: (_) @type left: (identifier) @name @local right: (_) @iterable)
[(declaration_expression type: (_) @type name: (_) @name) (catch_declaration type: (_) @type name: (_) @name)
 (declaration_pattern type: (_) @type name: (_) @name) (recursive_pattern type: (_) @type name: (_) @name)
 (var_pattern name: (_) @name) (from_clause type: (_)? @type name: (_) @name (_) @iterable .)
 (let_clause . (identifier) @name (_) @value .)] @local
[(parenthesized_variable_designation (identifier) @name @local)
 (join_clause (identifier) @name @local . "in") (join_into_clause (identifier) @name @local)]
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_section)
 (switch_expression_arm) (query_expression)] @scope

(object_creation_expression type: (_) @type [(argument_list) (initializer_expression)] @arguments) @new
(implicit_object_creation_expression) @new
(with_expression . (_) @value) @copied
(with_initializer . (identifier) @key)
(initializer_expression (assignment_expression left: (identifier) @key))
(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(argument name: (_) @name (_) @value .) @keyword
(argument !name (_) @value .) @transparent
(conditional_access_expression condition: (_) @receiver) @conditional
(member_binding_expression name: [(identifier) @name (generic_name (identifier) @name)]) @binding
(member_access_expression expression: _ @receiver
  name: [(identifier) @name (generic_name (identifier) @name)]) @member
(qualified_name qualifier: (_) @receiver name: [(identifier) @name (generic_name (identifier) @name)]) @path
(qualified_name name: (generic_name (type_argument_list (_) @argument))) @path
(alias_qualified_name alias: (_) @root @skip name: (identifier) @name) @path
(generic_name (identifier) @type (type_argument_list (_) @argument)) @generic
(attribute name: (identifier) @attribute)
(array_type type: (_) @type) @sequence
[(element_access_expression expression: (_) @value) (await_expression (_) @value)] @element
[(cast_expression type: (_) @type) (as_expression right: (_) @type)
 (array_creation_expression type: (_) @type) (default_expression type: (_) @type)] @cast
(conditional_expression consequence: (_) @value alternative: (_) @value) @union
(binary_expression left: (_) @value operator: "??" right: (_) @value) @union
[(parenthesized_expression (_) @value) (nullable_type type: (_) @value) (ref_type type: (_) @value)
 (pointer_type type: (_) @value) (postfix_unary_expression (_) @value)] @transparent
"this" @self
"base" @super
(predefined_type) @primitive
[(string_literal) (verbatim_string_literal) (interpolated_string_expression)] @literal @is.string
((integer_literal) @literal @is.int (#not-match? @literal "[lLuU]$"))
(boolean_literal) @literal @is.bool
(character_literal) @literal @is.char
(typeof_expression) @literal @is.Type
(null_literal) @null
[(variable_declaration type: (identifier) @typename) (property_declaration type: (identifier) @typename)
 (typeof_expression (identifier) @typename) (type_argument_list (identifier) @typename)
 (foreach_statement type: (identifier) @typename) (nullable_type (identifier) @typename)]
(identifier) @reference
