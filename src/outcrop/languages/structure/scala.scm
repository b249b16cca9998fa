(package_clause name: (_) @package body: (_)? @body)
(package_object name: (_) @package body: (_) @body)
(import_declaration) @import

(class_definition name: (_) @name body: (_)? @body) @definition.class
(object_definition "object" @object name: (_) @name body: (_)? @body) @definition.class
(enum_definition name: (_) @name body: (_)? @body) @definition.class
(full_enum_case name: (_) @name) @definition.class
(trait_definition name: (_) @name body: (_)? @body) @definition.interface
(type_definition name: (_) @name) @definition.type
(extends_clause type: [(type_identifier) (stable_type_identifier) (generic_type)] @base)

(function_definition name: (_) @name body: (_) @body (#eq? @name "this")) @definition.constructor
(function_definition name: (_) @name body: (_) @body) @definition.function
(function_declaration name: (_) @name) @definition.function
(call_expression
  function: (call_expression function: (identifier) @_name arguments: (arguments . (string) @name))
  arguments: (_) @body
  (#eq? @_name "test")) @definition.test
(val_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @definition.variable
(var_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @definition.variable
(val_declaration name: (_) @name) @definition.variable
(var_declaration name: (_) @name) @definition.variable
(given_definition name: (_) @name) @definition.variable
(simple_enum_case name: (_) @name) @definition.variable
(class_parameter ["val" "var"] name: (_) @name) @definition.variable
(class_definition "case" (class_parameters (class_parameter name: (_) @name) @definition.variable))

[(block) (indented_block) (lambda_expression) (case_clause) (for_expression)] @scope
(instance_expression (template_body) @scope.foreign)
(given_definition (with_template_body) @scope.foreign)

(parameter name: (_) @parameter.rest type: (repeated_parameter_type))
(parameter name: (_) @parameter.optional @label type: (_) @type default_value: (_))
(parameter name: (_) @parameter @label type: (_) @type)
(class_parameter name: (_) @local)
(binding name: (_) @local)
(lambda_expression parameters: (identifier) @local)
(enumerator . (identifier) @local)
(case_clause pattern: (identifier) @local)
(tuple_pattern (identifier) @local)
(case_class_pattern pattern: (identifier) @local)
(typed_pattern pattern: (identifier) @local)
(capture_pattern name: (identifier) @local)
(infix_pattern [left: (identifier) @local right: (identifier) @local])

(call_expression
  function: [
    (identifier) @call
    (field_expression value: (_) @receiver field: (_) @call)
    (generic_function function: [(identifier) @call (field_expression value: (_) @receiver field: (_) @call)])
  ]
  arguments: (_) @arguments)
(instance_expression
  . [
    (type_identifier) @call.new
    (stable_type_identifier (_) @receiver . (type_identifier) @call.new)
    (generic_type type: (type_identifier) @call.new)
  ])
(infix_expression left: (_) @receiver operator: (identifier) @call)
(field_expression value: (identifier) @receiver field: (_) @reference)
(arguments (identifier) @reference)
(type_parameters [(identifier) @local (_ name: (identifier) @local)])
[(type_identifier) (stable_type_identifier) (field_expression)] @mention
