; Where several patterns capture one name, the first counts.

(function_call name: (identifier) @keyword (arguments . (string (string_content) @import)) (#eq? @keyword "require"))
(chunk (return_statement (expression_list . (_) @export)))
(variable_declaration
  (assignment_statement (variable_list . (identifier) @name) (expression_list . (function_call) @value))) @synonym @after
(chunk
  (variable_declaration
    (assignment_statement
      (variable_list . (identifier) @name)
      (expression_list . [(identifier) (dot_index_expression)] @value))) @synonym @after)

(function_declaration "local" name: (identifier) @name body: (_)? @body) @definition.function
(function_declaration name: (identifier) @name @global body: (_)? @body) @definition.function
(function_declaration name: (_ table: (_) @owner (identifier) @name .) body: (_)? @body) @definition.function
(field name: (identifier) @name @field value: (function_definition body: (_)? @body)) @definition.function
(variable_declaration
  (assignment_statement
    (variable_list . (identifier) @name)
    (expression_list . (function_definition body: (_)? @body)))) @definition.function @after
(assignment_statement
  (variable_list . [(identifier) @name @global (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list . (function_definition body: (_)? @body))) @definition.function

(variable_declaration
  (assignment_statement (variable_list . (identifier) @name) (expression_list . (_) @value))) @definition.variable @after
(chunk
  (assignment_statement
    (variable_list . [(identifier) @name @global (dot_index_expression table: (_) @owner field: (_) @name)])
    (expression_list . (_) @value)) @definition.variable)

[(block) (for_statement) (function_definition)] @scope
(variable_declaration [(variable_list (identifier) @local) (_ (variable_list (identifier) @local))]) @after
(for_generic_clause (variable_list (identifier) @local)) @after
(for_numeric_clause name: (_) @local) @after
(parameters (identifier) @local)

(function_call name: [(identifier) @call (_ table: (_) @receiver (identifier) @call .)])
(arguments (identifier) @reference)
