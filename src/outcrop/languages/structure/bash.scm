(command name: (command_name) @keyword . argument: (_) @import.export (#match? @keyword "^(source|\\.)$"))

(function_definition name: (_) @name body: (_) @body) @definition.function
(command name: (command_name) @_name argument: [(word) @name (concatenation . (word) @name)]
  (#eq? @_name "alias") (#match? @name "=")) @definition.function
(program (variable_assignment name: (variable_name) @name) @definition.variable)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @definition.variable)

(command name: (command_name . (word) @call .))
(command name: (command_name) @_name . argument: (word) @reference (#eq? @_name "trap"))
