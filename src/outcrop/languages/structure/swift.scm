(import_declaration (identifier . (simple_identifier) @import))

(class_declaration declaration_kind: "extension" name: (_) @name) @extension
(class_declaration name: (type_identifier) @name body: (_) @body) @definition.class
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type
(associatedtype_declaration name: (type_identifier) @name) @definition.type
(inheritance_specifier inherits_from: (_) @base)

[(function_declaration) (protocol_function_declaration)] @function
(subscript_declaration "subscript" @name (computed_property)? @body) @definition.function
(deinit_declaration "deinit" @name body: (_) @body) @definition.function
(init_declaration "init" @name body: (_)? @body) @definition.constructor
(property_declaration name: (pattern bound_identifier: (_) @name)) @definition.variable
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @definition.variable
(enum_entry name: (simple_identifier) @name) @definition.variable

[(lambda_literal) (for_statement) (if_statement) (switch_entry) (catch_block)] @scope

(parameter . (simple_identifier) @label (simple_identifier) @parameter . ":" . (_) @type)
(parameter . (simple_identifier) @label @parameter . ":" . (_) @type)
(lambda_parameter name: (simple_identifier) @local)
(capture_list_item name: (simple_identifier) @local)
(pattern (simple_identifier) @local .)
(if_statement bound_identifier: (_) @local)
(guard_statement bound_identifier: (_) @local)
(while_statement bound_identifier: (_) @local)

; The grammar reads `a + f()` and `!f()` as calls of `a + f` and `!f`.
(call_expression
  . [
    (simple_identifier) @call
    (navigation_expression target: (_) @receiver suffix: (navigation_suffix suffix: (simple_identifier) @call))
    (prefix_expression operation: "." @receiver target: (simple_identifier) @call)
    (prefix_expression operation: (bang) target: (simple_identifier) @call)
    (additive_expression rhs: (simple_identifier) @call)
    (multiplicative_expression rhs: (simple_identifier) @call)
  ]
  (call_suffix . [(value_arguments "(") (lambda_literal)]) @arguments)
(constructor_expression constructed_type: (user_type . (type_identifier) @call))
(type_parameter . (type_identifier) @local)
[(user_type) (navigation_expression)] @mention
