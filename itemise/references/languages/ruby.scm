(class name: [(constant) @name (scope_resolution scope: (_)? @within name: (_) @name)]
  superclass: (_ [(constant) (scope_resolution)] @base)?) @definition.class
(module name: [(constant) @name (scope_resolution scope: (_)? @within name: (_) @name)])
  @definition.class
(singleton_class value: (_) @value) @singleton
[(method name: [(identifier) (constant) (operator)] @name) (method name: (setter name: (_) @name))
 (singleton_method object: (_) @object name: [(identifier) (constant) (operator)] @name)
 (singleton_method object: (_) @object name: (setter name: (_) @name))] @definition.function
(method_parameters) @parameters @parts
; What a method gives is known only where it is one expression.
[(method body: (body_statement . (_) @result .)) (singleton_method body: (body_statement . (_) @result .))]
  @addition
[(block) (do_block) (lambda)] @function
; These blocks run with another `self`.
((call method: (identifier) @_verb block: (_) @moved @addition)
  (#match? @_verb "^(instance|class|module)_(eval|exec)$"))
((call receiver: (constant) @_maker block: (_) @moved @addition)
  (#any-of? @_maker "Class" "Module" "Struct" "Data"))
[(method_parameters (identifier) @name @parameter) (block_parameters (identifier) @name @parameter)
 (lambda_parameters (identifier) @name @parameter) (destructured_parameter (identifier) @name @parameter)]
[(optional_parameter name: (_) @name) (keyword_parameter name: (_) @name) (splat_parameter name: (_) @name)
 (hash_splat_parameter name: (_) @name) (block_parameter name: (_) @name)] @parameter

((call !receiver method: (_) @verb arguments: (_ [(constant) (scope_resolution) (self)] @base)) @mixin
  (#any-of? @verb "include" "extend" "prepend"))
((call !receiver method: (_) @verb arguments: (_ (simple_symbol) @name)) @attributes
  (#any-of? @verb "attr_reader" "attr_writer" "attr_accessor"))
(alias name: [(identifier) (simple_symbol)] @name alias: [(identifier) (simple_symbol)] @value) @alias
((call !receiver method: (_) @verb arguments: (_ . (simple_symbol) @name . (simple_symbol) @value)) @alias
  (#eq? @verb "alias_method"))
((body_statement (identifier) @exposed) (#eq? @exposed "module_function"))
((call method: (_) @_verb arguments: (_ (simple_symbol) @name)) @exposed (#eq? @_verb "module_function"))

(assignment left: (constant) @name right: (_) @value) @constant
[(assignment left: (instance_variable) @name right: (_) @value)
 (operator_assignment left: (instance_variable) @name operator: "||=" right: (_) @value)] @stored
[(assignment left: (identifier) @name right: (_) @value)
 (operator_assignment left: (identifier) @name right: (_) @value)] @assignment
[(left_assignment_list (identifier) @name @assignment) (rest_assignment (identifier) @name @assignment)
 (destructured_left_assignment (identifier) @name @assignment) (for pattern: (identifier) @name @assignment)
 (exception_variable (identifier) @name @assignment) (array_pattern (identifier) @name @assignment)
 (as_pattern name: (_) @name @assignment) (in_clause pattern: (identifier) @name @assignment)]

(call receiver: (_)? @receiver method: [(identifier) (constant)] @name arguments: (_)? @arguments) @call
(assignment left: (call) @assigned @addition)
(scope_resolution scope: (_) @receiver name: (constant) @name) @member
(scope_resolution !scope name: (constant) @name @root) @member
(parenthesized_statements . (_) @value .) @transparent
[(binary left: (_) @value operator: "||" right: (_) @value)
 (conditional consequence: (_) @value alternative: (_) @value)] @union
[(string) (array) (hash) (integer) (regex) (string_array) (true) (false)] @literal
(self) @self
(nil) @null
(instance_variable) @field
(identifier) @bare
(constant) @reference
