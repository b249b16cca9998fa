(let_expression (open_module module: (module_path) @open.local))
(open_module module: (module_path) @open)
(include_module module: (module_path) @open.include)
(local_open_expression) @scope
(local_open_expression (module_path) @open.local)

(module_binding (module_name) @name !module_type body: (module_path) @value) @definition.module @after
(module_binding (module_name) @name body: (_)? @body) @definition.module @after
(module_type_definition (module_type_name) @name body: (_)? @body) @definition.interface
(class_binding (class_name) @name body: (_)? @body) @definition.class
(class_type_binding (class_type_name) @name) @definition.interface
(inheritance_definition class: [(class_path) @base (class_application (class_path) @base)])
(method_definition (method_name) @name body: (_)? @body) @definition.function
(method_specification (method_name) @name) @definition.function
(instance_variable_definition (instance_variable_name) @name) @definition.variable

(type_binding name: (type_constructor) @name body: (_)? @body) @definition.type
(constructor_declaration (constructor_name) @name) @definition.constructor
(tag_specification (tag) @name) @definition.constructor
(field_declaration (field_name) @name) @definition.variable
(external [(value_name) (parenthesized_operator)] @name) @definition.function @after
(value_specification [(value_name) (parenthesized_operator)] @name type: (function_type)) @definition.function
(value_specification [(value_name) (parenthesized_operator)] @name) @definition.variable

(let_binding pattern: [(value_name) (parenthesized_operator)] @name . [(parameter) (abstract_type)] body: (_) @body)
  @definition.function
(let_binding pattern: [(value_name) (parenthesized_operator)] @name body: [(fun_expression) (function_expression)] @body)
  @definition.function
(let_binding pattern: [(value_name) (parenthesized_operator)] @name body: (_) @value) @definition.variable
(let_binding pattern: (_) @pattern)

[(let_expression) (fun_expression) (match_case) (for_expression)] @scope
(object_expression) @object
(module_parameter (module_name) @local)
(package_pattern (module_name) @local)
(value_pattern) @local
(field_pattern (field_path (field_name) @local) .)

(application_expression
  function: [
    (value_path (module_path)? @receiver [(value_name) (parenthesized_operator)] @call)
    (constructor_path (module_path)? @receiver (constructor_name) @call)
    (method_invocation object: (_) @receiver (method_name) @call)
  ])
(infix_expression operator: _ @_operator right: (value_path (module_path)? @receiver (value_name) @call)
  (#eq? @_operator "|>"))
(infix_expression left: (value_path (module_path)? @receiver (value_name) @call) operator: _ @_operator
  (#eq? @_operator "@@"))
(value_path (module_path)? @receiver (value_name) @reference)
