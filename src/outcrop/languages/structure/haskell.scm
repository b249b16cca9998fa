(header exports: (exports) @exports)
(import module: (_) @import alias: (_)? @alias names: (_)? @names)

(data_type name: (_) @name) @definition.class
(newtype name: (_) @name) @definition.class
(class name: (_) @name declarations: (_)? @body) @definition.interface
(type_synonym name: (_) @name) @definition.type
(type_family name: (_) @name) @definition.type
(data_family name: (_) @name) @definition.type
(class context: (context [(apply . (name) @base) (_ (apply . (name) @base))]))
(instance name: (_) @class patterns: (_) @name) @instance

(data_constructor [(prefix name: (_) @name) (record name: (_) @name) (infix operator: (_) @name)]) @definition.constructor
(gadt_constructor name: (_) @name) @definition.constructor
(newtype_constructor name: (_) @name) @definition.constructor
(field name: (field_name (variable) @name)) @definition.variable
(pattern_synonym
  (equation synonym: [(constructor) @name (apply) @name (infix operator: (_) @name) (record . (_) @name)]))
  @definition.constructor @ignore

(signature name: [(variable) (prefix_id)] @name type: (_)) @definition.function
(class_declarations (signature names: (binding_list name: (_) @name)) @definition.function)
(function name: (_) @name match: (_) @body) @definition.function
(function . (infix operator: [(operator) @name (infix_id (variable) @name)]) match: (_) @body) @definition.function
(declarations (bind name: (_) @name match: (_) @body) @definition.function)
(class_declarations (bind name: (_) @name match: (_) @body) @definition.function)
(instance_declarations (bind name: (_) @name match: (_) @body) @definition.function)

[(lambda) (alternative) (let_in) (do) (list_comprehension)] @scope
(bind name: (variable) @local)
(patterns) @pattern
(function . (infix) @pattern)
(bind pattern: (_) @pattern)
(alternative pattern: (_) @pattern)
(generator pattern: (_) @pattern)
(pattern_guard pattern: (_) @pattern)

(signature [type: (_) @ignore names: (_) @ignore])
(type_synonym type: (_) @ignore)
(apply constructor: (_) argument: (_) @ignore)
(data_constructor (prefix field: (_) @ignore))
(field type: (_) @ignore)
[(type_params) (type_patterns)] @ignore
(gadt_constructor type: (_) @ignore)
(field_update field: (_) @ignore)

(apply function: [(variable) @call (constructor) @call (qualified module: (_) @receiver id: (_) @call)])
(infix
  operator: [(operator) @call (infix_id [(variable) @call (qualified module: (_) @receiver id: (_) @call)])])
(infix
  left_operand: [(variable) @call (constructor) @call (qualified module: (_) @receiver id: (_) @call)]
  operator: (operator) @_operator
  (#match? @_operator "^(\\$!?|<\\$>)$"))
(exp [(variable) @call (qualified module: (_) @receiver id: (_) @call)])
(qualified module: (_) @receiver id: [(variable) (constructor)] @reference)
[(variable) (constructor)] @reference
