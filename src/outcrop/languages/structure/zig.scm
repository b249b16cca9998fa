(builtin_function (builtin_identifier) @_name (arguments (string (string_content) @import)) (#eq? @_name "@import"))
(using_namespace_declaration (_) @using)
(variable_declaration . "const" . (identifier) @name . "=" . (_) @value) @synonym

(variable_declaration
  ["const" "var"] . (identifier) @name
  [(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration) (error_set_declaration)] @container)
  @definition.class
(variable_declaration ["const" "var"] . (identifier) @name "=" . (_) @value) @definition.variable
(variable_declaration ["const" "var"] . (identifier) @name) @definition.variable
(container_field name: (identifier) @name) @definition.variable
(error_set_declaration (identifier) @name @definition.variable)
(function_declaration name: (_) @name body: (_)? @body) @definition.function
(test_declaration [(string) (identifier)] @name (block) @body) @definition.test

[(struct_declaration) (enum_declaration) (union_declaration)] @anonymous
(block) @scope
(parameter name: (identifier) @typed type: (_) @type)
(payload (identifier) @local)

; The grammar reads `!f()` as a call of the type `!f`.
(call_expression
  function: [
    (identifier) @call
    (error_union_type ok: (identifier) @call)
    (field_expression object: (_) @receiver member: (_) @call)
    (field_expression !object "." @receiver member: (_) @call)
  ])
(struct_initializer . [(identifier) @reference (field_expression object: (_) @receiver member: (_) @reference)])
