(namespace_definition name: (_) @package body: (_)? @body)
(namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @use alias: (_)? @alias))
(namespace_use_declaration
  (namespace_name) @prefix (namespace_use_group (namespace_use_clause . [(name) (qualified_name)] @use alias: (_)? @alias)))
[(require_expression (_) @import) (require_once_expression (_) @import)]
[(include_expression (_) @import) (include_once_expression (_) @import)]

(class_declaration name: (_) @name body: (_) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.class
(trait_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(base_clause [(name) (qualified_name)] @base)
(class_interface_clause [(name) (qualified_name)] @base)
(use_declaration [(name) (qualified_name)] @base.mixin)

(method_declaration name: (_) @name body: (_)? @body (#eq? @name "__construct")) @definition.constructor
(method_declaration name: (_) @name body: (_) @body (#match? @name "^test")) @definition.test
(method_declaration attributes: (_) @_attributes name: (_) @name body: (_) @body
  (#match? @_attributes "\\bTest\\b")) @definition.test
(method_declaration name: (_) @name body: (_)? @body) @definition.function
(function_definition name: (_) @name body: (_) @body) @definition.function
(const_declaration (const_element . (name) @name)) @definition.variable
(property_declaration (property_element name: (variable_name (name) @name))) @definition.variable
(property_promotion_parameter name: (variable_name (name) @name @promoted)) @definition.variable
(enum_case name: (_) @name) @definition.variable
(function_call_expression function: (name) @_name arguments: (arguments . (argument [(string) (encapsed_string)] @name))
  (#eq? @_name "define")) @definition.variable
(expression_statement (assignment_expression left: (variable_name (name) @name @global))) @definition.variable

(anonymous_class) @scope.foreign
[(anonymous_function) (arrow_function)] @scope

(function_call_expression function: [(name) @call (qualified_name (name) @call) @path])
(object_creation_expression . [(name) @call.new (qualified_name (name) @call.new) @path])
(member_call_expression object: (_) @receiver name: (name) @call)
(nullsafe_member_call_expression object: (_) @receiver name: (name) @call)
(scoped_call_expression scope: (_) @receiver name: (name) @call)
(named_type [(name) (qualified_name)] @mention)
(attribute . [(name) (qualified_name)] @mention)
(class_constant_access_expression . [(name) (qualified_name)] @mention)
(scoped_property_access_expression scope: [(name) (qualified_name)] @mention)
(binary_expression operator: "instanceof" right: [(name) (qualified_name)] @mention)
