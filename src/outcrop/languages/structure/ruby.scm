(call !receiver method: (identifier) @keyword arguments: (argument_list . (string . (string_content) @import .))
  (#match? @keyword "^(require|require_relative|load)$"))
(call method: (identifier) @_name arguments: (argument_list (simple_symbol) . (string . (string_content) @import .))
  (#eq? @_name "autoload"))

(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @definition.interface
(superclass [(constant) (scope_resolution)] @base)
(call !receiver method: (identifier) @_name arguments: (argument_list [(constant) (scope_resolution)] @base.mixin)
  (#match? @_name "^(include|prepend)$"))
(singleton_class value: (_) @value) @singleton

(method name: (_) @name body: (_)? @body (#match? @name "^test_")) @definition.test
(method name: (_) @name body: (_)? @body (#eq? @name "initialize")) @definition.constructor
(method name: (_) @name body: (_)? @body) @definition.function
(singleton_method object: (_) @object name: (_) @name body: (_)? @body) @definition.function
(alias name: (_) @name) @definition.function
(call !receiver method: (identifier) @_name arguments: (argument_list . [(simple_symbol) (string)] @name)
  (#match? @_name "^(alias_method|define_method)$")) @definition.function
(call !receiver method: (identifier) @_name arguments: (argument_list [(simple_symbol) (string)] @name @accessor)
  (#match? @_name "^attr(_reader|_writer|_accessor)?$")) @definition.variable
(assignment left: (constant) @name) @definition.variable
(operator_assignment left: (constant) @name) @definition.variable
(call method: (identifier) @_name arguments: (argument_list . [(string) (constant) (scope_resolution)] @name @title)
  block: (_) @body (#match? @_name "^(describe|context|it|specify|test)$")) @definition.test

(body_statement (identifier) @access (#match? @access "^(private|protected|public|module_function)$"))
(call !receiver method: (identifier) @access arguments: (_) @arguments
  (#match? @access "^(private|protected|module_function|extend)$"))

(call method: (identifier) @_name block: (_) @scope.foreign
  (#match? @_name "^((instance|class|module)_(eval|exec)|new|define_singleton_method)$"))
[(block) (do_block) (lambda)] @scope

(method_parameters [(identifier) @local (_ name: (identifier) @local)])
(block_parameters [(identifier) @local (_ name: (identifier) @local)])
(lambda_parameters [(identifier) @local (_ name: (identifier) @local)])
(destructured_parameter (identifier) @local)
(assignment left: (identifier) @local)
(operator_assignment left: (identifier) @local)
(left_assignment_list [(identifier) @local (_ (identifier) @local)])
(exception_variable (identifier) @local)
(for pattern: (identifier) @local)
(in_clause pattern: (identifier) @local)
(array_pattern (identifier) @local)
(keyword_pattern [key: (hash_key_symbol) @local value: (identifier) @local])
(as_pattern name: (identifier) @local)

(assignment left: (call method: (identifier) @ignore))
(call receiver: (_) @receiver method: (identifier) @call)
(call method: (identifier) @call)
(super) @call
(alias alias: (_) @ignore)
(identifier) @call.bare
[(constant) (scope_resolution)] @mention
