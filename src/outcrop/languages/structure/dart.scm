(import_specification (configurable_uri . (uri) @import) (identifier)? @alias) @directive
(library_export (configurable_uri . (uri) @import.export)) @directive
(part_directive (uri) @import.export) @directive
(part_of_directive (uri) @import) @directive

(class_definition name: (_) @name body: (_) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.class
(extension_declaration name: (_) @name body: (_) @body) @definition.class
(extension_declaration !name) @scope.foreign
(extension_type_declaration name: (_) @name body: (_) @body) @definition.class
(type_alias (type_identifier) @name . ["=" (formal_parameter_list) (type_parameters)]) @definition.type
(superclass (type_identifier) @base)
(mixins (type_identifier) @base.mixin)
(interfaces (type_identifier) @base)
(mixin_declaration (type_identifier) @base)

; A function's body is the node after its signature.
(program
  [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)]
  @definition.function)
(lambda_expression (function_signature name: (_) @name) body: (_) @body) @definition.function
(class_body (_ . (_)* (operator_signature "operator" . _ @name)) @definition.function)
(method_signature
  [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)])
  @definition.function
(declaration
  [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)])
  @definition.function
(method_signature
  [
    (constructor_signature (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  ]) @definition.constructor
(declaration
  [
    (constructor_signature (identifier) @name . (formal_parameter_list))
    (constant_constructor_signature (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))
    (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))
  ]) @definition.constructor
(declaration (_ [(static_final_declaration . (_) @name) (initialized_identifier . (_) @name)])) @definition.variable
(program (_ [(static_final_declaration . (_) @name) (initialized_identifier . (_) @name)]) @definition.variable)
(enum_constant name: (_) @name) @definition.variable

[(block) (function_expression) (for_statement)] @scope
(formal_parameter [(identifier) @local (constructor_param (identifier) @local)])
(initialized_variable_definition name: (_) @local)
(initialized_identifier . (identifier) @local)
(for_loop_parts name: (_) @local)
(catch_parameters (identifier) @local)
(variable_pattern (identifier) @local)
(pattern_variable_declaration (_ (constant_pattern (identifier) @local)))

(selector (argument_part)) @invocation
(cascade_section (cascade_selector (identifier) @call) @receiver . (argument_part))
(new_expression . (type_identifier) @call . [(arguments) (type_arguments)])
(new_expression (type_identifier) @receiver (identifier) @call)
(const_object_expression (const_builtin) . (type_identifier) @call . [(arguments) (type_arguments)])
(const_object_expression (type_identifier) @receiver (identifier) @call)
(argument . (identifier) @reference .)
