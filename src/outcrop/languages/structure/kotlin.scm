(package_header (qualified_identifier) @package)
(import (qualified_identifier) @import (identifier)? @alias "*"? @wildcard)

(class_declaration "interface" name: (_) @name (class_body)? @body) @definition.interface
(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @definition.class
(object_declaration name: (_) @name (class_body)? @body) @definition.class
(companion_object "companion" @companion name: (_) @name (class_body)? @body) @definition.class
(companion_object "companion" @companion @name !name (class_body)? @body) @definition.class
(type_alias type: (identifier) @name (user_type)? @value) @definition.type
(delegation_specifier
  [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation . (user_type) @base)])

(function_declaration [(user_type) (nullable_type)] @name . name: (_)) @extension
(property_declaration [(user_type) (nullable_type)] @name . (variable_declaration)) @extension
(function_declaration
  (modifiers (annotation) @_annotation) name: (_) @name (function_body)? @body
  (#match? @_annotation "^@[\\w.]*Test\\b")) @definition.test
(function_declaration name: (_) @name (function_body)? @body) @definition.function
(secondary_constructor "constructor" @name (block)? @body) @definition.constructor
(property_declaration (variable_declaration . (identifier) @name)) @definition.variable
(class_parameter ["val" "var"] (identifier) @name) @definition.variable
(enum_entry (identifier) @name) @definition.variable

[(block) (lambda_literal) (anonymous_function) (for_statement) (catch_block) (when_expression)] @scope
(object_literal (class_body) @scope.foreign)
(enum_entry (class_body) @scope.foreign)
; These lambdas run with another receiver, whose members hide the names around them.
(call_expression
  [
    (identifier) @_name
    (navigation_expression (identifier) @_name .)
    (call_expression . (identifier) @_name)
  ]
  (annotated_lambda (lambda_literal) @scope.foreign)
  (#match? @_name "^(apply|run|with|build[A-Z]\\w*)$"))

(function_value_parameters
  (parameter_modifiers) @_modifiers . (parameter (identifier) @parameter.rest) (#match? @_modifiers "vararg"))
(function_value_parameters (parameter (identifier) @parameter.optional @label . (_) @type) . "=")
(function_value_parameters (parameter (identifier) @parameter @label . (_) @type))
(class_parameter (identifier) @local . [(user_type) (nullable_type) (function_type) (parenthesized_type)])
(variable_declaration (identifier) @local)
(catch_block (identifier) @local)

(call_expression
  . [
    (identifier) @call
    (unary_expression argument: (identifier) @call)
    (navigation_expression . (_) @receiver (identifier) @call .)
  ]) @arguments
(infix_expression . (_) @receiver . (identifier) @call) 
(callable_reference . (identifier) @reference .)
(type_parameter (identifier) @local)
[(user_type) (navigation_expression)] @mention
